"""The steps of the dialogue workflows."""
