import textwrap

import pytest

from spacy_sdp.files import text as raw_text
from spacy_sdp.graphs import formats

PROSE = (
    "The ferry left before dawn, and nobody on the quay could say when it would come back. "
    "We drank our tea and watched the gulls argue over what the fishermen had thrown away."
)
WRAPPED = textwrap.fill(PROSE, 60)


@pytest.fixture
def read(tmp_path):
    def read(text, *layout):
        path = tmp_path / "input.txt"
        path.write_text(text, encoding="utf-8")
        assert formats.detect(path) == "text"
        return list(raw_text.read(path, *layout))

    return read


def test_wrapped_prose_is_read_as_paragraphs(read):
    assert read(f"Title\n\n{WRAPPED}\n \n\n{WRAPPED}") == ["Title", WRAPPED, WRAPPED]


@pytest.mark.parametrize(
    "lines",
    [
        [],
        [PROSE, PROSE],
        ["The ferry left before dawn.", "", "We drank our tea.", "“It will be back.”"],
        ["Ferry leaves before dawn", "Gulls argue over the catch", "Mr. Lee drinks his tea"],
        ["the ferry left before dawn", "we drank our tea on the quay", "the gulls argued"],
        ["1 ferry left the quay at 5 and 2 stayed", "# not a comment", "{braces}"],
    ],
)
def test_other_text_is_read_as_lines(read, lines):
    assert read("\n".join(lines)) == [line for line in lines if line]


def test_a_named_layout_is_obeyed(read):
    assert read(WRAPPED, "lines") == WRAPPED.splitlines()
    assert read("One. \r\nTwo.\n\nThree.", "paragraphs") == ["One.\nTwo.", "Three."]
