import pytest

from spacy_sdp.core.counts import Counts
from spacy_sdp.training.tuning.comparison import Comparison


def marks(n_right):
    return [{"Absent": Counts(0, 3, 0), "F1": Counts(10, 10, n)} for n in n_right]


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ([6] * 6, "The change in F1 is a gain: its 95% interval is +10.00 to +10.00."),
        ([9, 2, 5, 5, 5, 5], "The change in F1 may be chance"),
        ([6] * 4, "So few sentences can't tell a gain from chance."),
        ([5] * 6, "Nothing was gained in "),
        ([4] * 2, "Nothing was gained"),
    ],
)
def test_the_verdict(after, verdict):
    *_, last = Comparison(marks([5] * len(after)), marks(after), "sentence").lines()
    assert last.startswith(verdict)


def test_the_table_has_only_what_the_gold_has():
    heading, row, _ = Comparison(marks([5]), marks([7]), "dialogue").lines()
    assert heading.split() == "On 1 held-out dialogue Base New Change".split()
    assert row.split() == ["F1", "50.00", "70.00", "+20.00"]
