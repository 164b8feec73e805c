"""The comment by which CoNLL-U tells a parse that is still to be corrected from gold."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files.streams import StrPath, input_name
from spacy_sdp.files.tables import Block

AnyBlock = TypeVar("AnyBlock", bound=Block)

_MARK = re.compile(r"(?i)\s*reviewed\s*[=:](.*)")
_NO = re.compile(r"(?i)\W*(no?|not|false|todo|0)\b")
_ADVICE = "write `# reviewed = yes` above each one that you have finished"


def mark(is_finished: bool) -> str:
    return f"# reviewed = {'yes' if is_finished else 'no'}\n"


def is_mark(comment: str) -> bool:
    return _MARK.match(comment) is not None


def is_finished(block: Block) -> bool:
    """Without a mark, it is. Among several, the last counts."""
    values = [found[1] for found in map(_MARK.match, block.comments) if found]
    return not (values and _NO.match(values[-1]))


def only_finished(blocks: Iterable[AnyBlock], path: StrPath, unit: str) -> Iterator[AnyBlock]:
    """Leave out the others, and say how many they were. A file of only those is an error."""
    n_blocks = n_left_out = 0
    for block in blocks:
        n_blocks += 1
        if is_finished(block):
            yield block
        else:
            n_left_out += 1
    if n_left_out == n_blocks > 0:
        cause = f"every {unit} is marked `# reviewed = no`, so none counts as gold; {_ADVICE}"
        raise FormatError(cause, input_name(path))
    if n_left_out:
        warn(
            f"{input_name(path)}: left out {n_left_out:,} of {n_blocks:,} {unit}s, as marked "
            f"`# reviewed = no`; {_ADVICE}"
        )
