"""The `dialogue_parser` component."""
