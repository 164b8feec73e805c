import spacy

import spacy_sdp

EN, ZH = spacy.blank("en"), spacy.blank("zh")


def graph_doc(text, edges, key="default"):
    """Edges are written as `top 1; 1 ARG1 0 0.9`, by token position."""
    rows = [each.split() for each in edges.split("; ") if each]
    arcs = [(int(r[0]), int(r[2]), r[1], *map(float, r[3:])) for r in rows if r[0] != "top"]
    doc = EN(text)
    spacy_sdp.set_graph(doc, arcs, [int(row[1]) for row in rows if row[0] == "top"], key=key)
    return doc


def without_frames(doc):
    """The same graph, on words with no tags, as a released pipeline stored it."""
    graph, bare = doc._.semantic_graph, EN(doc.text)
    edges = [(e.head.i, e.dependent.i, e.label, e.score) for e in graph.edges]
    spacy_sdp.set_graph(bare, edges, [top.i for top in graph.tops])
    return bare


def tree_doc(turns, edges):
    """Turns are written as `Q: word word`, and edges by word, as `head label dependent`."""
    split = [turn.partition(":") for turn in turns]
    doc = spacy_sdp.make_dialogue(ZH, [(who or None, text.split()) for who, _, text in split])
    words = {token.text: token for token in doc}
    rows = [each.split() for each in edges.split("; ") if each]
    arcs = [(words[r[0]], words[r[2]], r[1], *map(float, r[3:])) for r in rows]
    dependents = {dependent for _, dependent, *_ in arcs}
    spacy_sdp.set_tree(doc, arcs, [t for t in doc if not t.is_space and t not in dependents])
    return doc


def teaching():
    edges = "top 1; 1 ARG1 0 0.9; 1 ARG2 3 0.7; 3 ARG1 0 0.6; 3 ARG3 4 1; 3 ARG2 6 0.8; 5 ARG1 6 1"
    return graph_doc("He wants to teach me good English.", edges)


def support_chat():
    turns = [
        "Q:发货 了 吗",
        "A:还没",
        "A:明天 寄出",
        "A:还有 问题",
        "Q:没有 如果 晚 退款",
        "A:好的",
    ]
    edges = (
        "发货 adjct 了; 发货 adjct 吗; 发货 qst-ans 还没 0.8; 还没 elbr 寄出; 寄出 adv 明天; "
        "寄出 elbr 还有; 还有 obj 问题; 还有 qst-ans 没有; 没有 elbr 退款; 退款 cond 晚; "
        "晚 adv 如果; 退款 req-proc 好的"
    )
    return tree_doc(turns, edges)
