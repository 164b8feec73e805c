"""Contrastive pre-training of the graph parser (Li et al., 2024, sections 3.1 and 3.2)."""
