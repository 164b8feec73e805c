"""Going on from a trained pipeline with a little gold, and showing whether that helped."""
