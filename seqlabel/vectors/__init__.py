"""Word and character vectors outside a model: their files, queries and scores."""
