"""A tiny corpus, and small parsers that learn it by heart."""

import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from thinc.api import Adam, fix_random_seed
from typer.testing import CliRunner

from spacy_sdp.cli import app
from spacy_sdp.graphs import formats, to_doc
from spacy_sdp.graphs.corpus import make_corpus

ROOT = Path(__file__).parents[1]
TINY = ROOT / "tests" / "data" / "tiny.conllu"
STEPS = "training.optimizer.learn_rate.total_steps"
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 2,
    "embed_size": 300,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


def bilstm(attrs=("LOWER",), **embed):
    return {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {
            "@architectures": "spacy_sdp.WordEmbed.v1",
            "attrs": list(attrs),
            "rows": [50] * len(attrs),
            "widths": [16] * len(attrs),
            "min_count": 1,
            "char_width": 8,
            "width": 32,
            "dropout": 0.0,
            **embed,
        },
        "encode": {
            "@architectures": "spacy_sdp.BiLSTM.v1",
            "width": 32,
            "depth": 1,
            "dropout": 0.0,
        },
    }


def save_bert(folder, words, model_class="BertModel"):
    """Save a tiny transformer with random weights, and return spacy-transformers' settings."""
    transformers = pytest.importorskip("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    vocab = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocab).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
    sizes |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    config = transformers.BertConfig(vocab_size=len(vocab), num_attention_heads=2, **sizes)
    transformers.set_seed(0)
    getattr(transformers, model_class)(config).save_pretrained(folder)
    spans = {"@span_getters": "spacy-transformers.strided_spans.v1", "window": 32, "stride": 24}
    return {"name": str(folder), "get_spans": spans, "tokenizer_config": {"use_fast": True}}


def add_parser(nlp, tok2vec=None, *, name=None, model=None, **settings):
    small = {
        "edge_width": 32,
        "label_width": 16,
        "dropout": 0.0,
        "gnn_width": 12,
        "gnn_dropout": 0.0,
    }
    model = {"tok2vec": tok2vec or bilstm(), **small, **(model or {})}
    return nlp.add_pipe("semantic_parser", name, config={"model": model, **settings})


def tiny_examples(nlp, **options):
    return list(make_corpus(TINY, **options)(nlp))


def tiny_doc(vocab):
    return to_doc(vocab, formats.read(TINY))


def train(nlp, examples, steps=80, *, rate=0.02, initialize=True, **options):
    if initialize:
        fix_random_seed(0)
        nlp.initialize(lambda: examples)
    optimizer = Adam(rate)
    for _ in range(steps):
        losses = nlp.update(examples, sgd=optimizer, **options)
    return losses


def trained(tok2vec=None, steps=80, **settings):
    nlp = spacy.blank("en")
    add_parser(nlp, tok2vec, **settings)
    train(nlp, tiny_examples(nlp), steps)
    return nlp


def named(graph):
    """A graph by its words, to check by eye."""
    edges = {f"{edge.head} {edge.label} {edge.dependent}" for edge in graph.edges}
    return edges | {f"top {top}" for top in graph.tops}


def numbered(doc):
    """A Doc's graph by word position, whatever the whitespace."""
    positions = {token.i: n for n, token in enumerate(t for t in doc if not t.is_space)}
    graph = doc._.semantic_graph
    if graph is None:
        return None
    edges = [(positions[e.head.i], positions[e.dependent.i], e.label) for e in graph.edges]
    return edges, [positions[top.i] for top in graph.tops]


def run(*arguments, input=None):
    """Run the command in this process."""
    return CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)


def run_python(*arguments, cwd, env=None):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=env,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def run_project(workflow, folder, **variables):
    options = [each for name, value in variables.items() for each in (f"--vars.{name}", value)]
    return run_python("-m", "spacy", "project", "run", workflow, ".", *options, cwd=folder)
