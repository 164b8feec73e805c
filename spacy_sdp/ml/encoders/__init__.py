"""Registered Thinc layers that give each word a vector."""
