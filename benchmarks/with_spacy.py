"""A spaCy pipeline in a process of its own: `train FOLDER` or `parse FOLDER NAME [mixed]`."""

import json
import sys
from pathlib import Path
from typing import Any

import spacy

from benchmarks import timing

_PARSERS = {"en_dm": "semantic_parser"}
_PARSERS |= dict.fromkeys(["en_dialogue", "zh_dialogue"], "dialogue_parser")


def train(folder: Path, precision: str = "full") -> None:
    """Time epochs of `configs/en_dm.cfg`, with its batches and its optimizer."""
    from spacy.training.initialize import init_nlp

    paths = dict.fromkeys(["paths.train", "paths.dev"], str(folder / "train.conllu"))
    config = spacy.util.load_config("configs/en_dm.cfg", paths | _mixed("en_dm", precision))
    nlp = init_nlp(config)
    filled = nlp.config.interpolate()
    training = spacy.registry.resolve(filled["training"])
    examples = list(spacy.registry.resolve(filled["corpora"])["dev"](nlp))

    def epoch() -> int:
        for batch in training["batcher"](examples):
            nlp.update(batch, sgd=training["optimizer"])
        return sum(map(len, examples))

    timing.report(speed=timing.words_per_second(epoch))


def parse(folder: Path, name: str, precision: str = "full") -> None:
    """From raw text: sentences or, for Chinese and for en_dialogue, chats with a turn a line."""
    if name in _PARSERS or name == "en_dm_trf":
        import spacy_sdp

        nlp = spacy_sdp.load(name, config=_mixed(name, precision) if name in _PARSERS else {})
    elif name == "en_core_web_trf":  # whole, as en_dm_trf has it
        nlp = spacy.load(name)
    else:
        nlp = spacy.load(name, enable=["tok2vec", "parser"])
    inputs = "en-chats" if name == "en_dialogue" else nlp.lang
    texts = json.loads((folder / f"{inputs}.json").read_text(encoding="utf-8"))
    timing.measure_parsing(lambda inputs: sum(map(_count_words, nlp.pipe(inputs))), texts)


def _count_words(doc: spacy.tokens.Doc) -> int:
    return len(doc) - int(doc.to_array("IS_SPACE").sum())


def _mixed(name: str, precision: str) -> dict[str, Any]:
    return {f"components.{_PARSERS[name]}.model.mixed_precision": precision == "mixed"}


if __name__ == "__main__":
    step: Any = {"train": train, "parse": parse}[sys.argv[1]]
    step(Path(sys.argv[2]), *sys.argv[3:])
