"""The public corpora: where each comes from, and how it is split."""
