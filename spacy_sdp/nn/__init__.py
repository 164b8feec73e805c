"""Networks, losses and decoders in plain PyTorch and NumPy. Nothing here knows of spaCy."""
