"""Drawings of graphs and trees: HTML, SVG and plain text."""

from spacy_sdp.drawing.rendering import FORMATS, render, render_parts

__all__ = ["FORMATS", "render", "render_parts"]
