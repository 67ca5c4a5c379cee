"""What is kept on disk: recipes, model files and checkpoints."""
