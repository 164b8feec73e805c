"""Speed and memory, beside SuPar's and spaCy's parsers. See docs/results.md."""
