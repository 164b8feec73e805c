"""From a folder of articles to a table and a picture of who did what.

python examples/who_did_what.py articles/ results/

It needs pandas and matplotlib.
"""

import sys
import textwrap
from pathlib import Path

import networkx
import pandas
from matplotlib.figure import Figure

import spacy_sdp
from spacy_sdp.files import corpus_files, text

N_DRAWN = 12  # facts

articles, results = map(Path, sys.argv[1:])
results.mkdir(parents=True, exist_ok=True)
nlp = spacy_sdp.load("en_dm")
rows, facts = [], []
for path in corpus_files(articles):
    for doc in nlp.pipe(text.read(path)):
        for fact in doc._.semantic_graph.facts(minimal=True):
            if fact.score >= 0.6 and fact.mood == "stated" and not fact.negated:
                facts.append(fact)
                rows.append({"file": path.name} | fact.to_dict())
table = pandas.DataFrame(rows, columns=["file", "subject", "relation", "object", "score"])
table.to_html(results / "facts.html", index=False)

# The picture has the subjects with most facts on the left, and their objects on the right.
graph = spacy_sdp.fact_graph(fact for fact in facts if fact.kind == "verb")
edges = sorted(graph.edges(data="relation"), key=lambda edge: (-graph.out_degree(edge[0]), edge[0]))
shown, places = networkx.DiGraph(), {}
for row, (subject, target, relation) in enumerate(edges[:N_DRAWN]):
    shown.add_edge((subject, "left"), (target, row), relation=relation)
    places.setdefault((subject, "left"), (0, -row))
    places[target, row] = 1, -row
# A dollar sign would start a formula.
names = {n: textwrap.fill(graph.nodes[n[0]]["text"], 32).replace("$", r"\$") for n in shown}
relations = {(a, b): name.replace("$", r"\$") for a, b, name in shown.edges(data="relation")}
figure = Figure(figsize=(12, 8))
axes = figure.add_subplot(xlim=(-0.3, 1.3), frame_on=False)
box = {"facecolor": "#cfe3ff", "edgecolor": "none", "boxstyle": "round"}
networkx.draw_networkx(shown, places, ax=axes, labels=names, font_size=9, node_size=0, bbox=box)
networkx.draw_networkx_edge_labels(shown, places, relations, ax=axes, font_size=9, label_pos=0.6)
figure.savefig(results / "who_did_what.png", bbox_inches="tight")
print(f"Wrote {len(table):,} facts and a picture to {results}")
