"""What the bundled word models are built from: raw text, a lexicon and teachers."""
