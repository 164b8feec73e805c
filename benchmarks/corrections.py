"""What correcting some sentences of a domain gains there, and what it costs elsewhere.

    python -m benchmarks.corrections corpus/redwoods-all/bcs.spacy corpus/redwoods-all/wsj21.spacy

Gold graphs stand in for a user's corrections. Each sample shuffles the domain, and takes sentences
from its first half only, so every way of choosing is scored on the same second half.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, takewhile
from pathlib import Path
from statistics import fmean
from time import process_time

import typer
from spacy.training import Example

import spacy_sdp
from spacy_sdp.review import choose
from spacy_sdp.training.distillation import parser_of
from spacy_sdp.training.syntax import only_words
from spacy_sdp.training.tuning.comparison import Marks, f_scores
from spacy_sdp.training.tuning.graphs import GraphCourse
from spacy_sdp.training.tuning.recipe import Tuner, read_examples

_COLUMNS = "Words", "The rest", "Second half", "Elsewhere", "CPU seconds"


def main(
    domain: Path, elsewhere: Path, base: str = "en_dm", n: int = 200, samples: int = 3
) -> None:
    nlp = spacy_sdp.load(base)
    course = GraphCourse(nlp, parser_of(nlp))
    examples, others = read_examples(course, domain), read_examples(course, elsewhere)
    before, other_before = course.mark(examples), _lf(course.mark(others))
    print(f"{base}: {_lf(before):.2f} on the domain, {other_before:.2f} elsewhere")
    rows = defaultdict(list)
    for seed in range(samples):
        order = random.Random(seed).sample(range(len(examples)), len(examples))
        pool, half = order[: len(order) // 2], order[len(order) // 2 :]
        for name, chosen in _choices(course, examples, pool, n).items():
            gold, start = [examples[i] for i in chosen], process_time()
            tuner = Tuner(course, gold, {"system.seed": seed}, say=lambda _: None)
            if name.endswith("--raw"):
                tuner.rehearse((only_words(examples[i].reference) for i in pool), but=gold)
            tuner.train(gold)
            seconds, after = process_time() - start, course.mark(examples)
            gains = (
                _lf([after[i] for i in part]) - _lf([before[i] for i in part])
                for part in (set(order).difference(chosen), half)
            )
            cost = _lf(course.mark(others)) - other_before
            rows[name].append([sum(map(len, gold)), *gains, cost, seconds])
            tuner.restore()
    print("| Choice |", " | ".join(_COLUMNS), "|\n|" + " --- |" * (1 + len(_COLUMNS)))
    for name, runs in rows.items():
        words, *changes, times = zip(*runs, strict=True)
        cells = (f"{fmean(c):+.2f} ({min(c):+.2f} to {max(c):+.2f})" for c in changes)
        print(f"| {name} | {fmean(words):,.0f} | {' | '.join(cells)} | {fmean(times):.0f} |")


def _choices(
    course: GraphCourse, examples: Sequence[Example], pool: list[int], n: int
) -> dict[str, list[int]]:
    """`review` prefers long sentences, so chance is also given as many words."""
    docs = course.nlp.pipe(only_words(examples[i].reference) for i in pool)
    numbers = dict(zip(docs, pool, strict=True))
    chosen = [numbers[span.doc] for span in choose(numbers, n)]
    n_words = sum(len(examples[i]) for i in chosen)
    totals = takewhile(n_words.__ge__, accumulate(len(examples[i]) for i in pool))
    return {
        "Random": pool[:n],
        "Random, as many words": pool[: len(list(totals))],
        "Random, with --raw": pool[:n],
        "review": chosen,
        "review, with --raw": chosen,
    }


def _lf(marks: Marks) -> float:
    return f_scores(marks)["Labelled F1"]


if __name__ == "__main__":
    typer.run(main)
