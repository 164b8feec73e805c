"""The progress of pre-training."""

from collections.abc import Iterable
from statistics import fmean

from rich.console import Console
from rich.progress import Progress

from spacy_sdp.graphs.pretraining.loop import Step


def show_steps(steps: Iterable[Step], period: int) -> None:
    """Make the steps, with a bar on a terminal, and the mean loss at each checkpoint."""
    console = Console(stderr=True, highlight=False)
    recent: list[Step] = []
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Pre-training", total=None)
        for step in steps:
            progress.update(task, completed=step.number, total=step.total)
            recent.append(step)
            if step.number % period == 0 or step.number == step.total:
                console.print(
                    f"Step {step.number:,} of {step.total:,}: "
                    f"loss {fmean(each.loss for each in recent):.3f}, "
                    f"accuracy {fmean(each.accuracy for each in recent):.1%}"
                )
                recent.clear()
