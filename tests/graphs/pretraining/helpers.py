import spacy
from spacy.training import Example

from spacy_sdp.graphs import formats
from spacy_sdp.training.syntax import read_sentences, write_shards
from tests.helpers import CNN, TINY, bilstm, train

SMALL = {"edge_width": 16, "label_width": 8, "gnn_width": 12, "gnn_depth": 2}


def parser_settings(**model):
    return {"model": {"tok2vec": bilstm(["LOWER", "TAG"]), "gnn": "ggnn", **SMALL, **model}}


def make_config(contrastive=None, **model):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_parser", config=parser_settings(**model))
    settings = {"synonyms": False, "epochs": 2, "batch_words": 12, "checkpoint_steps": 2}
    return nlp.config.merge({"contrastive": settings | (contrastive or {})})


def tiny_shards(folder):
    write_shards(read_sentences([TINY], spacy.blank("en").vocab, None), folder)
    return folder


def save_syntax(folder):
    """A tagger and a parser that know the tiny corpus, and no lemmatizer."""
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger", config={"model": {"tok2vec": CNN}})
    nlp.add_pipe("parser", config={"model": {"tok2vec": CNN}, "min_action_freq": 1})
    docs = formats.read_docs(TINY, nlp.vocab)
    train(nlp, [Example(nlp.make_doc(doc.text), doc) for doc in docs], 40, rate=0.005)
    nlp.to_disk(folder)
    return folder
