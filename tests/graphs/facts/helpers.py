from tests.query.helpers import graph_doc


def facts(doc, **options):
    return doc._.semantic_graph.facts(**options)


def written(doc, **options):
    """`!` marks negation."""
    return [f"{'!' * f.negated}{'|'.join(f.as_strings())}" for f in facts(doc, **options)]


def tagged(text, tags, edges):
    doc = graph_doc(text, edges)
    for token, tag in zip(doc, tags.split(), strict=True):
        token.tag_ = tag
    return doc


def readings(doc):
    """As `repr` gives them, less the score."""
    return [repr(fact).removeprefix("Fact(").rpartition(", score")[0] for fact in facts(doc)]
