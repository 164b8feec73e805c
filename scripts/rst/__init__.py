"""The workflows on corpora with gold EDUs and discourse dependencies: GUM and GCDT."""
