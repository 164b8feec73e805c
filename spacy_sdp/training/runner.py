"""The one way in which a recipe trains, and skips what is done.

How many runs a recipe has depends on its data and settings, so project.yml can't list them. Each
is a step all the same: Weasel records it in project.lock, and says when it must run again.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean

from filelock import FileLock
from rich.console import Console
from rich.progress import Progress
from spacy.cli.train import train as spacy_train
from weasel.cli.run import check_rerun, update_lockfile

from spacy_sdp.graphs.parser.pretrained import require_pretrained
from spacy_sdp.graphs.pretraining.loop import Step
from spacy_sdp.training.configs import Overrides, read_config

LOG = "log.jsonl"  # for a logger to write in the output; spaCy's won't replace one
_DATA = ("train", "dev", "treebank", "pseudo_labelled", "base")


def run_step(
    work: Callable[[], object], output: Path, deps: Iterable[Path | str], settings: object = ""
) -> Path:
    """Do the work that makes `output`, unless it was made from these files and settings."""
    paths = {"deps": list(map(str, deps)), "outputs": [str(output)]}
    step = {"name": output.as_posix(), "script": [str(settings)], **paths}
    lock = FileLock(".project.lock")  # other runs in this folder rewrite project.lock too
    with lock:
        is_due = check_rerun(Path(), step)
    if is_due:
        work()
        with lock:
            update_lockfile(Path(), step)
    return output


def train(config: str | Path, output: Path, overrides: Overrides, gpu_id: int = -1) -> Path:
    """Save the config with its overrides in `output`, and run `spacy train` on that."""
    whole = read_config(config, overrides)
    # spaCy would look for a sourced component that an override has taken out of the pipeline.
    whole["components"] = {name: whole["components"][name] for name in whole["nlp"]["pipeline"]}
    output.mkdir(parents=True, exist_ok=True)
    whole.to_disk(path := output / "config.cfg")
    data = [*map(whole["paths"].get, _DATA), overrides.get("corpora.train.pseudo_labelled")]
    if weights := whole["paths"].get("pretrained"):
        data.append(require_pretrained(weights))

    def work() -> None:
        print(f"Running: python -m spacy train {path} --output {output} --gpu-id {gpu_id}")
        (output / LOG).unlink(missing_ok=True)
        spacy_train(path, output, use_gpu=gpu_id)

    run_step(work, output / "model-last", [path, *filter(None, data)])
    return output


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
