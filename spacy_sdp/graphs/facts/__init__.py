"""What a DM graph says."""
