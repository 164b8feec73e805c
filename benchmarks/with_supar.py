"""SuPar's default biaffine semantic parser, in its own environment.

`train FOLDER`, or `build FOLDER` and then `parse INPUTS`.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import torch
from supar import BiaffineSemanticDependencyParser
from supar.utils import Dataset

from benchmarks import timing

# SuPar's files are pickles. The only one that is loaded here is the one that `build` wrote.
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"


def build(folder: Path) -> timing.Figures:
    """Save an untrained model. It scores every label for every pair, whatever its weights."""
    _new_parser(folder).save(str(folder / "supar.pt"))
    return {}


def train(folder: Path) -> timing.Figures:
    """Time an epoch with SuPar's own batch size and optimizer."""
    parser = _new_parser(folder)
    parser.args.update({"update_steps": 1, "clip": 5.0})
    parser.optimizer = torch.optim.Adam(parser.model.parameters(), 1e-3, (0.0, 0.95))
    parser.scheduler = torch.optim.lr_scheduler.ExponentialLR(parser.optimizer, 1.0)
    corpus = str(folder / "train.conllu")
    data = Dataset(parser.transform, corpus).build(5000, n_buckets=1, shuffle=True)

    def epoch() -> int:
        parser._train(data.loader)  # its public `train` also evaluates and saves
        return sum(len(sentence.words) for sentence in data.sentences)

    return timing.measure_training(epoch)


def parse(inputs: Path) -> timing.Figures:
    """SuPar is given the words, tags and lemmas, so it does less than the others."""
    parser = BiaffineSemanticDependencyParser.load(str(inputs.with_name("supar.pt")))
    blocks = inputs.with_suffix(".conllu").read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks)
    sentences = [[(row[1], row[2], row[4]) for row in each] for each in rows]
    n_bulk = len(json.loads(inputs.read_bytes())[0])

    def predict(batch: Any) -> list:
        parsed = parser.predict(batch, verbose=False).sentences
        return [cell.split("|") for sentence in parsed for cell in sentence.labels]

    return timing.measure_parsing(predict, sentences[n_bulk:], sentences[:n_bulk])


def _new_parser(folder: Path) -> Any:
    corpus, path = str(folder / "train.conllu"), str(folder / "supar.pt")
    # One word's vector stands in for GloVe: the size of the table costs memory, but no time.
    Path(embed := str(folder / "vectors.txt")).write_text("unk" + " 0.5 -0.5" * 50 + "\n")
    features = {"unk": "unk", "encoder": "lstm", "feat": ["tag", "char", "lemma"], "embed": embed}
    return BiaffineSemanticDependencyParser.build(path, build=True, train=corpus, **features)


if __name__ == "__main__":
    timing.report({"build": build, "train": train, "parse": parse}[sys.argv[1]](Path(sys.argv[2])))
