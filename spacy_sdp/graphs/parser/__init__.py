"""The `semantic_parser` component."""
