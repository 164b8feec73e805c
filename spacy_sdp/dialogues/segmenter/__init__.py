"""The `edu_segmenter` component."""
