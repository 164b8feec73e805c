"""Learning another formalism from raw text too, with the help of what the base knows."""
