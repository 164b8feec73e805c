"""`# reviewed`, as the readers of CoNLL-U take it."""

import pytest

from spacy_sdp import FormatError, SdpWarning
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.graphs import formats
from spacy_sdp.review.reading import is_under_review
from tests.helpers import run
from tests.review.helpers import dialogue, graph, save


@pytest.mark.parametrize(
    "mark",
    [
        *("", "# reviewed = yes", "#Reviewed=Y", "# reviewed: done, by Ann", "# reviewed ＝ 是"),
        *("# reviewer = Noah", "# reviewer = Y. Chen", "# reviewer = 1", "# reviewed November 3"),
        *("# reviewed yes", "# revised = no", "# text = No, not reviewed", "# unrelated"),
        "# peer_reviewed = no",
    ],
)
def test_an_item_counts_without_a_mark_or_with_any_yes(tmp_path, mark):
    assert len(list(formats.read(save(tmp_path, mark + "\n", graph("Go/0:root"))))) == 1


def test_a_yes_counts_beside_a_no(tmp_path):
    path = save(tmp_path, "# reviewed = yes\n", graph("Go/0:root", "no"))
    assert len(list(formats.read(path))) == 1


@pytest.mark.parametrize("value", ["no", "NO", "partly", "not yet", " "])
def test_any_other_mark_leaves_an_item_out_unread(tmp_path, value):
    path = save(tmp_path, graph("Go/0:root", "yes"), graph("Stop/7:half-edited", value))
    with pytest.warns(SdpWarning, match="left out 1 of 2 sentences.*`# reviewed = yes`"):
        assert [sentence.text for sentence in formats.read(path)] == ["Go"]


@pytest.mark.parametrize("mark", ["# reviewed：no", "# reviewed ＝ 否", "# reviewed no"])
def test_a_mistyped_no_is_still_a_no(tmp_path, mark):
    with pytest.raises(FormatError, match="no sentence is marked as reviewed"):
        list(formats.read(save(tmp_path, mark + "\n", graph("Go/0:root"))))


@pytest.mark.parametrize(
    "mark",
    [
        *("# reviewd = no", "#Reveiwed: NO, ask Ann", "# review = no", "# reviewer = no"),
        *("# is_reviewed = false", "# re-viewed no", "# reviewed false", "# not reviewed"),
        *("# unreviewed = no", "# reviewd = yes", "# reviewed = yse", "# reviewed = on"),
    ],
)
def test_a_misspelt_mark_is_named_and_makes_no_gold(tmp_path, mark):
    path = save(tmp_path, graph("Go/0:root"), mark + "\n", graph("Stop/0:root"))
    with pytest.warns(SdpWarning, match=f"left out 1 of 2 sentences.*above line 4, `{mark}`"):
        assert [sentence.text for sentence in formats.read(path)] == ["Go"]
    assert is_under_review(path)


def test_check_names_a_misspelt_mark(tmp_path):
    path = save(tmp_path, "# reviewd = no\n", dialogue("走/0:root"))
    assert "`# reviewd = no` looks like a misspelt" in " ".join(run("check", path).stdout.split())


def test_a_file_is_under_review_even_if_its_first_marks_were_deleted(tmp_path):
    finished = [graph("Go/0:root")] * 150
    assert is_under_review(save(tmp_path, *finished, graph("Stop/0:root", "no")))
    assert not is_under_review(save(tmp_path, *finished))


def test_dialogues_are_left_out_alike(tmp_path):
    path = save(tmp_path, dialogue("走/0:root", reviewed="no"), dialogue("停/0:root"))
    with pytest.warns(SdpWarning, match="left out 1 of 2 dialogues"):
        assert [each.words for each in dialogue_formats.read(path)] == [["停"]]


def test_a_file_with_nothing_finished_is_an_error(tmp_path):
    with pytest.raises(FormatError, match="no sentence is marked as reviewed"):
        list(formats.read(save(tmp_path, graph("Go/0:root", "no"))))


def test_scoring_and_converting_take_only_the_finished(tmp_path):
    gold = save(tmp_path, graph("Stop/0:root", "no"), graph("Birds/2:ARG1 sing/0:root", "yes"))
    assert run("convert", gold, tmp_path / "gold.sdp").exit_code == 0
    assert "Stop" not in (tmp_path / "gold.sdp").read_text()
    result = run("evaluate", gold, tmp_path / "gold.sdp")
    assert "100.00" in result.stdout and "left out 1 of 2" in result.stderr
