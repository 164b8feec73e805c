"""Flat records, such as triples, as JSON Lines, CSV or TSV."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.files.streams import StrPath, atomic_output, suffix

FORMATS = ("jsonl", "csv", "tsv")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def output_format(path: StrPath, format: str | None) -> str:
    """The format that is named, else the suffix's, or JSON Lines for `-`."""
    format = format or ("jsonl" if str(path) == "-" else suffix(path).removeprefix("."))
    if format not in FORMATS:
        raise FormatError(f"extracts are written as one of {', '.join(FORMATS)}", path)
    return format


def write(
    rows: Iterable[Sequence[Any]], columns: Sequence[str], path: StrPath, format: str
) -> None:
    with atomic_output(path) as output:
        if format == "jsonl":
            for row in rows:
                print(
                    json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False),
                    file=output,
                )
            return
        if str(path) != "-":
            output.write("\ufeff")  # without it, Excel doesn't take the file for UTF-8
        writer = csv.writer(output, delimiter="\t" if format == "tsv" else ",")
        writer.writerow(columns)
        writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return cell
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
