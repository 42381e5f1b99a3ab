"""Recipes, examples, the training loop and export."""
