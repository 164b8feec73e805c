"""GUM and GCDT, which have gold EDUs and discourse dependencies."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.formats import rsd
from spacy_sdp.training.corpora.sources import CONVERTED, Upstream

SPLITS = ("train", "dev", "test")
SPOKEN = ("conversation", "interview", "court", "podcast")


class Corpus(NamedTuple):
    lang: str
    upstream: Upstream
    files: Callable[[Path, str], list[Path]]  # a split's .rsd files, in the upstream folder


def _gum_files(folder: Path, split: str) -> list[Path]:
    """Reddit's texts aren't distributed with their annotation."""
    sections = re.split(r"^## +", (folder / "splits.md").read_text("utf-8"), flags=re.MULTILINE)
    listed = next((each for each in sections if each.split()[:1] == [split]), "")
    names = re.findall(r"GUM_(?!reddit)\w+", listed)
    return [folder / "rst" / "dependencies" / f"{name}.rsd" for name in names]


def _gcdt_files(folder: Path, split: str) -> list[Path]:
    return sorted((folder / "data" / "rsd" / split).glob("*.rsd"))


_GUM = "amir-zeldes/gum@72ce5ac14978a324c2fd18d49484e65292cbe316"
_GUM_FILES = "splits.md", "dep/GUM_*.conllu", "rst/dependencies/GUM_*.rsd"
_GCDT = "logan-siyao-peng/GCDT@6846a7e21a3a91f29e1376fe4a0f27c4810f2f51"
_GCDT_FILES = "data/conllu/*/*.conllu", "data/rsd/*/*.rsd"
CORPORA = {
    "gum": Corpus("en", Upstream("gum", _GUM, _GUM_FILES), _gum_files),
    "gcdt": Corpus("zh", Upstream("gcdt", _GCDT, _GCDT_FILES), _gcdt_files),
}


def find(name: str) -> Corpus:
    if name not in CORPORA:
        raise SdpError(f"There is no corpus {name!r} with EDUs. Choose from {', '.join(CORPORA)}.")
    return CORPORA[name]


def path_of(name: str, split: str) -> Path:
    return CONVERTED / name / f"{split}.conllu"


def convert(name: str, assets: Path) -> None:
    """Write the splits, and the training documents once more as single sentences."""
    corpus, counts = find(name), Counter[str]()
    for split in SPLITS:
        found = [rsd.join(path, counts) for path in corpus.files(assets / name, split)]
        if not found:
            raise SdpError(f"{assets / name} has no documents of the {split} split.")
        dialogue_formats.write(found, path_of(name, split))
        print(f"Wrote {len(found):,} documents to {path_of(name, split)}")
        if split == "train":
            dialogue_formats.write(_sentences(found), path_of(name, "train-sentences"))
    print("; ".join(f"{what}: {count:,}" for what, count in counts.items()))


def is_spoken(dialogue: Dialogue) -> bool:
    """Whether a document of GUM is of a genre in which people talk with each other."""
    return any(f"_{genre}_" in (dialogue.id or "") for genre in SPOKEN)


def _sentences(documents: list[Dialogue]) -> Iterator[Dialogue]:
    """Each sentence with only its EDUs, which makes better batches for a segmenter."""
    for turn in (turn for document in documents for turn in document.turns):
        words, edus = turn.words or [], turn.edus or []
        for start, end in pairwise([*(turn.sentences or [0]), len(words)]):
            starts = [0, *(edu - start for edu in edus if start < edu < end)]
            yield Dialogue([Turn(None, " ".join(words[start:end]), words[start:end], starts)])
