"""The one way in which a recipe trains, and skips what is done.

How many runs a recipe has depends on its data and settings, so project.yml can't list them. Each
is a step all the same: Weasel records it in project.lock, and says when it must run again.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.cli.train import train as spacy_train
from weasel.cli.run import check_rerun, update_lockfile

from spacy_sdp.training.configs import Overrides, read_config

LOG = "log.jsonl"  # for a logger to write in the output; spaCy's won't replace one
_DATA = ("train", "dev", "treebank", "pseudo_labelled", "base", "pretrained")


def run_step(
    work: Callable[[], object], output: Path, deps: Iterable[Path | str], settings: object = ""
) -> Path:
    """Do the work that makes `output`, unless it was made from these files and settings."""
    paths = {"deps": list(map(str, deps)), "outputs": [str(output)]}
    step = {"name": output.as_posix(), "script": [str(settings)], **paths}
    if check_rerun(Path(), step):
        work()
        update_lockfile(Path(), step)
    return output


def train(config: str | Path, output: Path, overrides: Overrides, gpu_id: int = -1) -> Path:
    """Save the config with its overrides in `output`, and run `spacy train` on that."""
    whole = read_config(config, overrides)
    output.mkdir(parents=True, exist_ok=True)
    whole.to_disk(path := output / "config.cfg")
    data = [*map(whole["paths"].get, _DATA), overrides.get("corpora.train.pseudo_labelled")]

    def work() -> None:
        print(f"Running: python -m spacy train {path} --output {output} --gpu-id {gpu_id}")
        (output / LOG).unlink(missing_ok=True)
        spacy_train(path, output, use_gpu=gpu_id)

    run_step(work, output / "model-last", [path, *filter(None, data)])
    return output
