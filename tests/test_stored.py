"""The files in data/stored were saved in format version 1. Never rewrite them: add new ones."""

import shutil

import pytest
import spacy
import srsly

from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from tests.dialogues.helpers import chat_examples, edges
from tests.graphs.pretraining.helpers import parser_settings
from tests.helpers import ROOT, bilstm, numbered, tiny_examples

STORED = ROOT / "tests" / "data" / "stored"


def load(folder):
    return spacy.load(folder, exclude=["tokenizer", "vocab"])


def test_saved_pipelines_parse_as_they_did_into_the_saved_docs():
    graphs, dialogues = load(STORED / "graph-parser"), load(STORED / "dialogue-parser")
    sentence, chat = formats.read_docs(STORED / "docs.spacy", graphs.vocab)
    example, *_ = tiny_examples(graphs, keep=["DEP"])
    assert numbered(sentence) == numbered(graphs(example.predicted)) == numbered(example.reference)
    example, *_ = chat_examples(dialogues)
    parsed = dialogues(example.predicted)
    assert edges(chat) == edges(parsed) == edges(example.reference)
    assert [(edu.text, edu._.signal, edu._.speaker) for edu in chat._.edus] == [
        (edu.text, edu._.signal, edu._.speaker) for edu in parsed._.edus
    ]


def test_saved_pretrained_weights_load():
    nlp = spacy.blank("en")
    settings = parser_settings(tok2vec=bilstm(["LOWER", "TAG"], char_rows=40), typed_edges=True)
    parser = nlp.add_pipe("semantic_parser", config=settings)
    examples = tiny_examples(nlp, keep=["TAG", "DEP"])
    parser.initialize(lambda: examples, pretrained=STORED / "pretrained.bin")
    assert nlp.vocab.strings["dep"] in parser.model.attrs["relations"].rows


@pytest.mark.parametrize("name", ["edu_segmenter", "signal_detector", "dialogue_parser"])
def test_a_newer_component_is_refused_even_if_its_weights_are_unreadable(name, tmp_path):
    folder = shutil.copytree(STORED / "dialogue-parser", tmp_path / "newer") / name
    srsly.write_json(folder / "cfg", srsly.read_json(folder / "cfg") | {"format_version": 2})
    (folder / "model").write_bytes(b"another format")
    with pytest.raises(SdpError, match=f"'{name}' was saved in format version 2"):
        load(folder.parent)
