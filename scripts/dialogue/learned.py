"""The end-to-end pipeline: word segmenter, EDU segmenter, lexicon and parser with learned links."""

from pathlib import Path
from typing import Any

import spacy

from scripts.bundling import copy_component
from scripts.dialogue import runs
from scripts.dialogue.corpora import CONVERTED


def run(train: runs.Trainer, config: str, splits: list[str]) -> None:
    """Train a pipeline for each split, and score them together on their test dialogues."""
    gold, with_words, from_text = [], [], []
    for split in splits:
        nlp = spacy.load(_pipeline(train, config, split))
        gold += (test := runs.read_test(split))
        with_words += runs.parse(nlp, test)
        from_text += runs.parse(nlp, test, raw=True)
    name = f"learned/{config}-{splits[0] if len(splits) == 1 else 'pooled'}"
    runs.report(name, gold, {"gold_words": with_words, "raw_text": from_text})


def _pipeline(train: runs.Trainer, config: str, split: str) -> Path:
    dialogues = CONVERTED / split / "train.conllu"
    paths = {"paths.train": dialogues, "paths.dev": dialogues}
    chats = {"paths.pseudo_labelled": CONVERTED / "chats.conllu"}
    treebank = {"paths.treebank": CONVERTED / "transformed-between-edus.conllu"}
    words = train(f"learned/words-{split}", "words", paths | chats)
    edus = train(f"learned/edus-{split}", "edus", paths)
    parser = train(f"learned/{config}-{split}", config, paths | treebank)

    model = spacy.util.load_config(words / "config.cfg")["components"]["senter"]["model"]
    segmenter = {"@tokenizers": "spacy_sdp.WordSegmenter.v1", "model": model}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": segmenter, "batch_size": 64}})
    tokenizer: Any = nlp.tokenizer
    tokenizer.initialize(source=words)
    copy_component(edus, nlp, "edu_segmenter")
    nlp.add_pipe("signal_detector")
    copy_component(parser, nlp, "dialogue_parser")
    nlp.to_disk(output := parser.with_name("pipeline"))
    return output
