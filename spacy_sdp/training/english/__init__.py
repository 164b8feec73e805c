"""The recipes of the bundled English graph parsers, and the copies of sentences that they add."""
