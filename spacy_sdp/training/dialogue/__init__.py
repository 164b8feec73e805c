"""The dialogue recipes, and their scores."""
