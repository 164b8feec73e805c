"""English text without graphs, for pre-training and self-training."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_sdp.core.errors import SdpError
from spacy_sdp.files.lines import read_lines
from spacy_sdp.files.streams import atomic_output
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora.sources import ASSETS, fetch

if TYPE_CHECKING:
    from spacy_sdp.graphs.formats.redwoods.profile import Item

_RAW_PROFILES = corpora.NEWS + corpora.DIALOGUE_AND_EMAIL + corpora.PROSE + corpora.WIKIPEDIA
_HELD_OUT = ["wsj00", "wsj20", "wsj21", "bcs"]
_PROSE = {"oanc.txt.gz": 0.45, "litbank.txt.gz": 0.5, "onestop.txt": 1.0}  # the share of each


def redwoods_items(source: str, profiles: list[str]) -> Iterator["Item"]:
    from spacy_sdp.graphs.formats.redwoods.profile import read_items  # needs PyDelphin

    upstream = corpora.redwoods(text=profiles).upstream
    assert upstream
    fetch(upstream, source)
    paths = (ASSETS / "erg" / "tsdb" / "gold" / name for name in profiles)
    return (item for path in paths for item in read_items(path) if item.is_grammatical)


def redwoods_text(source: str, profiles: list[str] = _RAW_PROFILES) -> list[str]:
    """The sentences of Redwoods' profiles, without their analyses."""
    texts = {item.text for item in redwoods_items(source, profiles)}
    return sorted(text for text in texts if "⌊" not in text and len(text.split()) >= 3)


def paragraphs(source: str, shares: dict[str, float], rng: random.Random) -> list[str]:
    """A share of each of these files in english-text/, without the marks for italics."""
    folder = Path(source or ASSETS, "english-text").expanduser()
    if missing := [name for name in shares if not (folder / name).is_file()]:
        raise SdpError(f"{folder} has no {missing[0]}. The card of en_gnn says how to make it.")
    return [
        line.replace("_", "")
        for name, share in shares.items()
        for line in filter(str.strip, read_lines(folder / name))
        if rng.random() < share
    ]


def mixed_text(source: str) -> list[str]:
    """en_gnn's text: Redwoods' training sentences and paragraphs of other prose, shuffled."""
    rng = random.Random(0)
    prose = paragraphs(source, _PROSE, rng)
    held_out = set(redwoods_text(source, _HELD_OUT))
    lines = [line for line in redwoods_text(source) if line not in held_out] + prose
    rng.shuffle(lines)
    return lines


def write_lines(lines: list[str], path: Path) -> None:
    with atomic_output(path) as output:
        output.writelines(f"{line}\n" for line in lines)
    print(f"Wrote {len(lines):,} lines to {path}")
