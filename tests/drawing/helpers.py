import random

import spacy_sdp
from tests.query.helpers import EN, ZH, graph_doc

HOSTILE = '<b>&"</text><script>window.ran=1</script>'


def awkward():
    """A word with two heads, a cycle, a loop, a top, and markup as a word and as a label."""
    doc = graph_doc("x wants to teach y", "top 1; 1 ARG1 0 0.75; 3 ARG1 0; 1 ARG2 3; 3 ARG2 1")
    words = ["<b>", "wants", "to", "teach", HOSTILE]
    edges = [(e.head.i, e.dependent.i, e.label, e.score) for e in doc._.semantic_graph.edges]
    doc = type(doc)(EN.vocab, words=words)
    spacy_sdp.set_graph(doc, [*edges, (3, 4, "ARG3"), (2, 2, "mwe")], [1], key="dm")
    return doc


def random_graph(seed, n_words=40):
    rng = random.Random(seed)
    labels = ["ARG1", "BV", "_rather+than_c"]
    edges = [f"{rng.randrange(n_words)} {rng.choice(labels)} {word}" for word in range(n_words)]
    edges += (f"top {word}" for word in rng.sample(range(n_words), 3))
    return graph_doc(
        " ".join(["a", "word", "unquestionably", "I"] * (n_words // 4)), "; ".join(edges)
    )


def random_dialogue(seed, n_turns=25):
    rng = random.Random(seed)
    turns = [
        ("客服" if n % 2 else "Q", ["订单", "到", "了", "?"][: n % 5] * 2) for n in range(n_turns)
    ]
    doc = spacy_sdp.make_dialogue(ZH, turns)
    placed, edges = [], []
    for turn in filter(len, doc._.turns):
        root, *others = words = rng.sample(list(turn), len(turn))
        edges += [(rng.choice(placed[-20:]), root, "qst-ans")] if placed else []
        for n, word in enumerate(others, start=1):
            edges.append((rng.choice(words[:n]), word, rng.choice(["att", "sasubj-obj", "elbr"])))
        placed += words
    spacy_sdp.set_tree(doc, edges, placed[:1])
    return doc
