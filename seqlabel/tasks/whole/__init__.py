"""What classification, ranking and translation share: a whole text is one sequence."""
