"""What the trainable components share: layers, encoders, and their bridge to Thinc and spaCy."""
