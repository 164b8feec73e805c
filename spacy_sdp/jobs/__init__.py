"""Parsing a corpus in shards: in parallel, resumably, and past the documents that fail."""
