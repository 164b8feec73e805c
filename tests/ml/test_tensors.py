"""A transformer's states, from the source of syntax to the parser's input."""

from types import SimpleNamespace

import numpy
import pytest
import spacy
import torch
from spacy.tokens import Doc
from thinc.types import Ragged

from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.corpus import make_corpus
from spacy_sdp.training.syntax import add_syntax, read_sentences
from tests.helpers import TINY


def two_layers(doc):
    """Stands in for a transformer: token i has two pieces, whose states average to 10 + i."""
    lengths = numpy.array([2 * (not token.is_space) for token in doc], dtype="int32")
    pieces = (numpy.arange(lengths.sum(), dtype="float32") / 2 - 0.25)[:, None]
    return SimpleNamespace(all_outputs=[Ragged(pieces + n, lengths) for n in (0, 20)])


@pytest.fixture
def nlp(syntax, monkeypatch):
    extension = (None, None, two_layers, None)
    monkeypatch.setitem(spacy.tokens.underscore.Underscore.doc_extensions, "trf_data", extension)
    nlp = spacy.load(syntax)
    nlp.add_pipe("transformer_tensor")
    return nlp


def test_the_states_of_gold_and_raw_sentences_reach_training(nlp, tmp_path):
    (raw := tmp_path / "raw.txt").write_text("The dog chased a cat.\nThe cat fell.\n")
    docs = [*add_syntax(nlp, formats.read_docs(TINY, nlp.vocab))]
    formats.write_docs(docs, path := tmp_path / "gold.spacy")
    for example in make_corpus(path)(nlp):
        assert example.predicted.tensor.ravel().tolist() == [10 + t.i for t in example.predicted]
    formats.write_docs([docs[0], *read_sentences([raw], nlp.vocab, nlp)], path)
    examples = list(make_corpus(path)(nlp))[1:]
    assert [len(example.predicted.tensor) for example in examples] == [6, 4]


def test_whitespace_gets_zeros(nlp):
    assert nlp(" ").tensor.tolist() == [[0]]


def test_without_a_transformer_the_component_says_so():
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer_tensor")
    assert not len(nlp(Doc(nlp.vocab)))
    with pytest.raises(SdpError, match="needs a curated_transformer"):
        nlp("Hello")


def test_only_the_transformer_of_a_source_of_syntax_runs_in_bfloat16(monkeypatch):
    nlp, seen = spacy.blank("en"), {}
    for name in ("before", "after"):

        def note_precision(doc, name=name):
            seen[name] = torch.is_autocast_enabled("cpu")
            doc[0].dep_ = "ROOT"
            return doc

        spacy.Language.component(f"note_precision_{name}", func=note_precision)
        nlp.add_pipe(f"note_precision_{name}", name)
    monkeypatch.setattr("spacy_sdp.training.syntax._transformers", lambda nlp: ["before"])
    monkeypatch.setattr("spacy_sdp.ml.precision.has_bfloat16", lambda device: True)
    list(add_syntax(nlp, [nlp.make_doc("Hello")]))
    assert seen == {"before": True, "after": False}
