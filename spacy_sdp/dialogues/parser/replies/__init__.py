"""Finds the turn that each turn replies to, in any language."""
