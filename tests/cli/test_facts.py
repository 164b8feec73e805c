"""`spacy-sdp parse` with `--extract facts`, and with text in a table's column."""

import csv
import json

import openpyxl
import pytest

from spacy_sdp.files import columns
from tests.helpers import run

ROWS = [(17, "Ann sold the farm, then left.\nBo bought it."), (18, ""), (19, "Dogs chase cats.")]


def save(path):
    header = ["Ticket ID", "Body"]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [["Tickets"], header, *ROWS]:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(dict(zip(header, r, strict=True))) + "\n" for r in ROWS))
    else:
        with path.open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=";").writerows([header, *ROWS])
    return path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_a_columns_facts_carry_their_file_id_and_sentence(suffix, tmp_path):
    path, options = save(tmp_path / f"in.{suffix}"), ["--text-column", "body"]
    result = run("parse", "en_dm", path, *options, "--id-column", "ticket_id", "--extract", "facts")
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [(row["doc"], row["subject"]) for row in rows[-2:]] == [("17", "Bo"), ("19", "Dogs")]
    assert (rows[-2]["file"], rows[-2]["sentence"]) == (str(path), "Bo bought it.")
    assert "were left out: 1" in result.stderr
    missing = run("parse", "en_dm", path, "--text-column", "text")
    assert missing.exit_code == 1 and "a column 'text'; the columns are" in missing.stderr


def test_an_id_reaches_triples_and_corpora(tmp_path):
    given = [
        "en_dm",
        save(tmp_path / "in.csv"),
        "--text-column",
        "Body",
        "--id-column",
        "Ticket ID",
    ]
    assert '{"doc": "19"' in run("parse", *given, "--extract", "triples").stdout
    assert "# sent_id = 17-2\n" in run("parse", *given, "--to", "conllu").stdout


def test_a_table_of_facts_and_its_cut_off(tmp_path):
    (text := tmp_path / "news.txt").write_text("Ann sent Bo the plan on Friday.\n")
    run("parse", "en_dm", text, "--extract", "facts", "-o", output := tmp_path / "facts.csv")
    (row,) = csv.DictReader(output.read_text(encoding="utf-8-sig").splitlines())
    assert (row["doc"], row["arguments"]) == ("1", "recipient: Bo; time: on Friday")
    assert not run("parse", "en_dm", text, "--extract", "facts", "--min-score", "1").stdout
    assert (
        len(run("parse", "en_dm", text, "--extract", "facts", "--minimal").stdout.splitlines()) == 3
    )


def test_facts_can_be_drawn(tmp_path):
    output = tmp_path / "facts.html"
    run("parse", "en_dm", "--text", "Ann sold AT&T shares.", "--extract", "facts", "-o", output)
    assert "<mark" in output.read_text() and "AT&amp;T" in output.read_text()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("in.xlsx", [], "with --text-column"),
        ("in.xlsx", ["--text-column", "a"], "not an Excel workbook"),
        ("in.txt", ["--text-column", "a"], "needs a file that ends in"),
        ("in.csv", ["--id-column", "a"], "--id-column needs --text-column"),
        ("in.txt", ["--minimal"], "--minimal goes with"),
        ("in.txt", ["--min-score", "0.5"], "--min-score goes with"),
    ],
)
def test_mistakes_name_their_cause(name, options, message, tmp_path):
    (tmp_path / name).write_text("a\nDogs bark.\n")
    result = run("parse", "en_dm", tmp_path / name, *options)
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    "table",
    [
        'text\n"Ann sold figs, and\nBo said ""no""."\n',
        '"Last, first",_id,id,text,via\n"L, B",x,7,"Ann sold figs, and\nBo said ""no"".",web\n',
    ],
)
def test_a_csv_header_is_read_as_csv(table, tmp_path):
    (path := tmp_path / "in.csv").write_text(table)
    id = "id" if "id" in table.split("\n")[0] else None
    assert list(columns.read(path, "csv", "text", id)) == [
        ('Ann sold figs, and\nBo said "no".', id and "7")
    ]
