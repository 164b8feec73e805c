"""A figure of words and arrows, and its layout as SVG, HTML and plain text."""
