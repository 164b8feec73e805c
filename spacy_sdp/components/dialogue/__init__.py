"""The dialogue components: EDU segmenter, signal detector and parser."""
