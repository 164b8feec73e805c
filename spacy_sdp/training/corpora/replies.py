"""The corpora of links between turns."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.records import Dialogue, Link, Turn
from spacy_sdp.dialogues.schemes import ANSWER
from spacy_sdp.files import read_lines
from spacy_sdp.training.corpora.sources import ASSETS, Upstream

_MOLWENI_TRAIN = 400  # of its development dialogues


class Corpus(NamedTuple):
    upstream: Upstream
    train: str  # patterns in its folder
    dev: str


def _corpus(folder: str, pin: str, train: str, dev: str, *more: str) -> Corpus:
    return Corpus(Upstream(folder, pin, (train, dev, *more)), train, dev)


CORPORA = {
    each.upstream.folder: each
    for each in (
        _corpus(
            "stac",
            "chuyuanli/Seq2Seq-DDP@92785a95d3b2b42575cd097c55527329bee920ab",
            "data/stac/train.json",
            "data/stac/dev.json",
        ),
        _corpus(
            "molweni",
            "HIT-SCIR/Molweni@2eb681d7e610ee3fda4ab3b4cc364554bd17ee67",
            "DP/dev.json",
            "DP/dev.json",
        ),
        _corpus(
            "msdc",
            "linagora-labs/MinecraftStucturedDialogueCorpus@8a02832add319006fbed72284ebc4930b28adfe4",
            "data/TRAIN_307_bert.json",
            "data/VAL_100_bert.json",
        ),
        _corpus(
            "irc",
            "jkkummerfeld/irc-disentanglement@82ed04f9627a45d0d6f2ec3c8683c88eb408a0d5",
            "data/train/*.ascii.txt",
            "data/dev/*.ascii.txt",
            "data/train/*.annotation.txt",
            "data/dev/*.annotation.txt",
        ),
        _corpus(
            "moddp",
            "Suda-iaiNLP/MODDP@3a4dbee234f25e467b1fbafa85c536bca062d22e",
            "dataset/train.csv",
            "dataset/eval.csv",
        ),
    )
}
_SGD = "google-research-datasets/dstc8-schema-guided-dialogue"
SGD = Upstream(
    "sgd", f"{_SGD}@e852981ae34990f4358979625854259302feaa78", ("train/dialogues_*.json*",)
)


def read(name: str, split: str) -> list[Dialogue]:
    """The `train` or `dev` split."""
    paths = sorted((ASSETS / name).glob(getattr(CORPORA[name], split)))
    found = [dialogue for path in paths for dialogue in dialogue_formats.read(path)]
    if name == "molweni":
        return found[:_MOLWENI_TRAIN] if split == "train" else found[_MOLWENI_TRAIN:]
    return found


def read_written(lang: str, split: str) -> list[Dialogue]:
    """The project's own model-written chats: `train`, `dev`, or more for only the `links`."""
    return list(dialogue_formats.read(ASSETS / "written-chats" / f"{lang}-{split}.jsonl"))


def read_sgd(folder: Path = ASSETS / SGD.folder) -> Iterator[Dialogue]:
    """Each turn replies to the one before, and their dialogue acts tell how."""
    for path in sorted(folder.glob(SGD.patterns[0])):
        for item in json.loads("".join(read_lines(path))):
            said = item["turns"]
            links = (Link(n - 1, n, _sgd_label(*said[n - 1 : n + 1])) for n in range(1, len(said)))
            turns = [Turn(each["speaker"].lower(), each["utterance"]) for each in said]
            yield Dialogue(turns, id=item["dialogue_id"], links=list(links))


def _sgd_label(earlier: Any, later: Any) -> str:
    before, after = (
        {action["act"] for frame in turn["frames"] for action in frame["actions"]}
        for turn in (earlier, later)
    )
    if after == {"REQUEST"}:
        return "stm-rsp"
    if "?" in earlier["utterance"] or "REQUEST" in before:
        return ANSWER
    return "req-proc" if before & {"INFORM_INTENT", "REQUEST_ALTS", "CONFIRM"} else "stm-rsp"
