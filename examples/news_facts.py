"""Print who did what to whom in news: python examples/news_facts.py docs/sample.txt"""

import sys

import spacy_sdp
from spacy_sdp.files import text

nlp = spacy_sdp.load("en_dm")
for doc in nlp.pipe(text.read(sys.argv[1])):
    for subject, predicate, target, negated, score in doc._.semantic_graph.triples():
        if subject and target and score > 0.8:
            print(subject, f"{'NOT ' if negated else ''}{predicate}", target, sep=" | ")
