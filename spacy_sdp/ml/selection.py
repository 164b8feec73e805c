"""Choosing among several analyses of one sample."""

from collections.abc import Sequence

SURE = 0.98  # the threshold of Jiang et al. (2023)


def choose_view(confidences: Sequence[Sequence[float]], threshold: float) -> int | None:
    """Which of several analyses of one sample to keep: the surest of those whose every
    confidence exceeds the threshold."""
    passing = [view for view, each in enumerate(confidences) if each and min(each) > threshold]
    return max(passing, key=lambda view: sum(confidences[view]), default=None)
