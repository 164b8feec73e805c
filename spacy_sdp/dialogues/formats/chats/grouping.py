"""Rows of messages into chats, with a warning wherever that may mix or split them."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby

from spacy_sdp.core import FormatError, warn
from spacy_sdp.dialogues.dates import gap
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files.headers import Header, Row, plain_name

_NUMBERING_SHARE = 0.7  # of the rows, from which so many distinct ids must be numbering them
_MIN_NUMBERED = 5
_ID_ENDS = ("id", "号", "number", "reference", "channel")
_MAX_PAUSE = timedelta(days=7)


def to_turn(row: Row, *, has_own_id: bool = True) -> Turn:
    date, time = row.get("date").removesuffix(" 00:00:00"), row.get("time")
    has_date = re.search(r"\d{4}|\d[-/]\d", time)
    return Turn(
        row.get("speaker") or None,
        row.get("text"),
        time=(time if has_date else f"{date} {time}".strip()) or None,
        message_id=_id(row, "message_id") or (_id(row, "id") if has_own_id else None),
        reply_to=_id(row, "reply_to"),
    )


def group(rows: Sequence[Row], name: str, columns: Columns, *, is_sheet: bool) -> list[Dialogue]:
    """In a sheet, a blank id is that of the row above, and without ids a header starts a chat."""
    require(rows, columns, name)
    column = _id_column(rows, name)
    if column is None:
        _warn_of_unused_ids(rows, name)
    ids = [_id(row, column) if column else None for row in rows]
    for n in range(1, len(ids)) if is_sheet else []:
        ids[n] = ids[n] or ids[n - 1]
    chats: dict[object, Dialogue] = {}
    for row, key in zip(rows, ids, strict=True):
        chat = chats.setdefault(key or (is_sheet and id(row.header)), Dialogue([], id=key))
        chat.turns.append(to_turn(row, has_own_id=column != "id"))
    if column:
        _warn_of_returns(rows, ids, name)
    if column and is_sheet:
        _warn_of_shared_ids(rows, ids, name)
    return list(chats.values())


def require(rows: Sequence[Row], columns: Columns, name: str) -> None:
    for field, given in columns._asdict().items():
        if given and rows and not any(field in row.header.places for row in rows):
            raise FormatError(f"no message has the field {given!r}", name)


def _id(row: Row, column: str) -> str | None:
    return re.sub(r"^(\d+)\.0$", r"\1", row.get(column)) or None


def _id_column(rows: Sequence[Row], name: str) -> str | None:
    if any("dialogue" in row.header.places for row in rows):
        return "dialogue"
    ids = {_id(row, "id") for row in rows} - {None}
    case = "case" if any(row.get("case") for row in rows) else None
    if not ids or len(ids) == len(rows) > 1:
        return case
    if len(rows) >= _MIN_NUMBERED and len(ids) >= _NUMBERING_SHARE * len(rows):
        header = next(row.header for row in rows if "id" in row.header.places)
        column = header.names[header.places["id"]].strip()
        warn(
            f"{name}: {column!r} seems to number the rows, so it doesn't tell chats apart. If it "
            "should, name it with --id-column"
        )
        return case
    return "id"


def _warn_of_unused_ids(rows: Sequence[Row], name: str) -> None:
    """Of a column that is named like an id, or whose values each fill one run of rows."""
    if not rows:
        return
    header = rows[0].header
    alike = [row for row in rows if row.header.names == header.names]
    for place, column in enumerate(header.names):
        if place in header.places.values():
            continue
        runs = [value for value, _ in groupby(filter(None, (r.cells[place] for r in alike)))]
        is_one = len(set(runs)) == 1 and not plain_name(column).endswith(_ID_ENDS[:2])
        is_named = plain_name(column).endswith(_ID_ENDS) and len(set(runs)) < max(len(alike), 2)
        if (is_named and not is_one) or 1 < len(runs) == len(set(runs)) <= 0.6 * len(alike):
            warn(
                f"{name}: read as one chat. If {column.strip()} tells dialogues apart, name it "
                "with --id-column"
            )
            return


def _warn_of_returns(rows: Sequence[Row], ids: Sequence[str | None], name: str) -> None:
    """Of an id that is back after other chats: much later, or in a file that seldom interleaves."""
    starts = [n for n, id in enumerate(ids) if n == 0 or id != ids[n - 1]]
    is_interleaved = len(starts) > 1.5 * len(set(ids))
    last: dict[str | None, Row] = {}
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        if (id := ids[start]) and id in last:
            pause = gap(to_turn(last[id]).time, to_turn(rows[start]).time)
            if not is_interleaved if pause is None else pause > _MAX_PAUSE:
                warn(
                    f"{name}, line {rows[start].line}: the id {id} is back after other chats, and "
                    "is read as the same chat. If it is a new one, give it an id of its own"
                )
                return
        last[id] = rows[end - 1]


def _warn_of_shared_ids(rows: Sequence[Row], ids: Sequence[str | None], name: str) -> None:
    """Each sheet, and each of several joined exports, may count its chats from 1."""
    headers: dict[str | None, Header] = {}
    for row, id in zip(rows, ids, strict=True):
        if id and headers.setdefault(id, row.header) is not row.header:
            warn(
                f"{name}, line {row.line}: the id {id} is also under another header, and is read "
                "as the same chat. If it is a new one, give it an id of its own"
            )
            return
