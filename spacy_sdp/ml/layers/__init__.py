"""Layers and losses in plain PyTorch and NumPy. Nothing here knows of spaCy."""
