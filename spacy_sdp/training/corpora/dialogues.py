"""The Chinese dialogue corpora."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.pre_transformation import rule_pipeline, transform_treebank
from spacy_sdp.dialogues.transformation import Transformation
from spacy_sdp.training.corpora.sources import CONVERTED, Upstream

DIALOGUES = CONVERTED / "dialogue"
N_FOLDS = 4
RELEASE = "release"  # the split that trains on every training dialogue, and tests on none

_DIALOG_DEP = "Zzoay/DialogDep@6503b333a19b345ecc334552c63314ca246aa2dd"
_DIADP = "jianlingl/DiaDP@3323c5340aafd953604da6c4ebf2f3aa5ca2b5e8"
_ANNOTATOR = "Zzoay/Annotator-Backend@0001d643b3a8f5fbdcb00e667051afe9d7fc65a5"
UPSTREAMS = [
    Upstream("cddt", _DIALOG_DEP, ("t*.json",), subfolder="data"),
    Upstream("codt", _DIALOG_DEP, ("BC-Dev.conll",), subfolder="code/codt/dev"),
    Upstream("codt", _DIADP, ("*-Train-full.conll",), subfolder="data/syntax"),
    Upstream("csds", _ANNOTATOR, ("val_proc.json",), subfolder="data/raw"),
]


def convert(assets: Path, max_length: int) -> None:
    """Write the splits, the unlabelled chats, and the treebank's sentences of up to `max_length`
    words in three forms."""
    for name, (train, test) in _split(assets / "cddt").items():
        _write(train, f"{name}/train")
        if test:
            _write(test, f"{name}/test")
    _write(list(read_chats(assets / "csds" / "val_proc.json")), "chats")
    _write(list(dialogue_formats.read(assets / "codt" / "BC-Dev.conll", "codt")), "treebank-dev")
    paths = sorted((assets / "codt").glob("*-Train-full.conll"))
    sentences = (sentence for path in paths for sentence in dialogue_formats.read(path, "codt"))
    _write([each for each in sentences if len(each.words) <= max_length], "syntactic")
    transformations = {
        "transformed": Transformation(),
        "transformed-between-edus": Transformation(min_span=max_length),
    }
    for name, transformation in transformations.items():
        treebank = dialogue_formats.read(DIALOGUES / "syntactic.conllu")
        _write(list(transform_treebank(rule_pipeline(), treebank, transformation)), name)


def find_split(fold: str) -> str:
    """The paper's split if it was converted, and otherwise the fold's."""
    name = "official" if (DIALOGUES / "official").is_dir() else f"fold-{fold}"
    if not (DIALOGUES / name).is_dir():
        raise SdpError(
            f"There is no {DIALOGUES / name}. Run dialogue-corpus, with a fold of 0 to 3."
        )
    return name


def all_splits() -> list[str]:
    return list(dict.fromkeys(find_split(str(fold)) for fold in range(N_FOLDS)))


def _split(folder: Path) -> dict[str, tuple[list[Dialogue], list[Dialogue]]]:
    if (folder / "test.json").is_file():
        train, test = (
            list(dialogue_formats.read(folder / name)) for name in ("train_50.json", "test.json")
        )
        return {"official": (train, test), RELEASE: (train, [])}
    found = list(dialogue_formats.read(folder / "train_40.json"))
    return {RELEASE: (found, [])} | {
        f"fold-{fold}": (
            [each for position, each in enumerate(found) if position % N_FOLDS != fold],
            found[fold::N_FOLDS],
        )
        for fold in range(N_FOLDS)
    }


def read_chats(path: Path) -> Iterator[Dialogue]:
    """A placeholder such as `[数字]` is one word here, and three in the treebank."""
    for dialogue in dialogue_formats.read(path):
        for turn in dialogue.turns:
            turn.words = re.findall(r"[\[\]]|[^\[\]\s]+", " ".join(turn.words or []))
        yield dialogue


def _write(found: list[Dialogue], name: str) -> None:
    dialogue_formats.write(found, DIALOGUES / f"{name}.conllu")
    print(f"Wrote {len(found):,} to {DIALOGUES / name}.conllu")
