"""The runner that trains pipelines, the recipes built on it, and the corpora that they use."""
