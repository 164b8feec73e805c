"""SuPar's default biaffine semantic parser, in its own environment: `train|parse FOLDER`."""

import os
import sys
from pathlib import Path
from typing import Any

import torch
from supar import BiaffineSemanticDependencyParser
from supar.utils import Dataset

from benchmarks import timing

# SuPar's files are pickles. The only one that is loaded here is the one that `train` wrote.
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"


def train(folder: Path) -> None:
    """Time an epoch with SuPar's own batch size and optimizer, and save the model."""
    corpus, path = str(folder / "train.conllu"), str(folder / "supar.pt")
    # One word's vector stands in for GloVe: the size of the table costs memory, but no time.
    Path(embed := str(folder / "vectors.txt")).write_text("unk" + " 0.5 -0.5" * 50 + "\n")
    features = {"unk": "unk", "encoder": "lstm", "feat": ["tag", "char", "lemma"], "embed": embed}
    parser = BiaffineSemanticDependencyParser.build(path, build=True, train=corpus, **features)
    parser.args.update({"update_steps": 1, "clip": 5.0})
    parser.optimizer = torch.optim.Adam(parser.model.parameters(), 1e-3, (0.0, 0.95))
    parser.scheduler = torch.optim.lr_scheduler.ExponentialLR(parser.optimizer, 1.0)
    data = Dataset(parser.transform, corpus).build(5000, n_buckets=1, shuffle=True)

    def epoch() -> int:
        parser._train(data.loader)  # its public `train` also evaluates and saves
        return sum(len(sentence.words) for sentence in data.sentences)

    timing.report(speed=timing.words_per_second(epoch))
    parser.save(path)


def parse(folder: Path) -> None:
    """SuPar is given the words, tags and lemmas, so it does less than the others."""
    parser = BiaffineSemanticDependencyParser.load(str(folder / "supar.pt"))
    blocks = (folder / "test.conllu").read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks)
    sentences = [[(row[1], row[2], row[4]) for row in each] for each in rows]

    def predict(inputs: Any) -> int:
        parser.predict(inputs, verbose=False)
        return sum(map(len, inputs))

    timing.measure_parsing(predict, sentences)


if __name__ == "__main__":
    {"train": train, "parse": parse}[sys.argv[1]](Path(sys.argv[2]))
