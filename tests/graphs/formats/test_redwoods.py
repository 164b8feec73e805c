import gzip
import importlib
import re
import sys
from graphlib import TopologicalSorter

import pytest

from spacy_sdp.core.errors import FormatError, SdpError, SdpWarning
from spacy_sdp.graphs.formats import redwoods, sdp
from spacy_sdp.graphs.formats.redwoods.dm import LABELS
from spacy_sdp.graphs.formats.redwoods.tokens import make_words, parse_tokens

pytest.importorskip("delphin")

SCHEMA = {
    "item": ["i-id", "i-input", "i-wf"],
    "parse": ["parse-id", "i-id", "p-input"],
    "result": ["parse-id", "result-id", "mrs"],
    "tree": ["parse-id", "t-active"],
    "preference": ["parse-id", "result-id"],
}
DOGS = "Dogs bark.", "udef_q<Dogs> h3 x1 h2; _dog_n_1<Dogs> h2 x1; _bark_v_1<bark> h1 e1 x1"


def p_input(tokens):
    """The column for tokens given as (start, end, form)."""
    return " ".join(
        f'({i + 1}, {i}, {i + 1}, <{start}:{end}>, 1, "{form}", 0, "null", "NN" 1.0)'
        for i, (start, end, form) in enumerate(tokens)
    )


def tokenize(text):
    matches = re.finditer(r"\w+(?=n't)|n't|'s|\w+|\S", text)
    return p_input((*match.span(), match[0]) for match in matches)


def mrs(text, notation):
    """Expand `predicate<its text> label ARG0 ARG1 ...; ...`.

    The top is h1, the index is e1, and x0 is the unspoken subject of an imperative.
    """
    predications = []
    for part in notation.split(";"):
        predicate, span, rest = re.fullmatch(r"\s*(\S+?)<(.*)> (.*)", part).groups()
        label, *variables = rest.replace("x0", "x0~[~x~PERS:~2~PT:~zero~]").split()
        roles = ["ARG0", "ARG1", "ARG2", "ARG3"]
        if predicate.endswith("_q"):
            roles = ["ARG0", "RSTR"]
        elif predicate == "unknown":
            roles = ["ARG0", "ARG"]
        arguments = " ".join(f"{r}: {v}" for r, v in zip(roles, variables, strict=False))
        start = text.index(span)
        predications.append(
            f"[ {predicate}<{start}:{start + len(span)}> LBL: {label} {arguments} ]"
        )
    relations = " ".join(predications).replace("~", " ")
    return f"[ LTOP: h0 INDEX: e1 RELS: < {relations} > HCONS: < h0 qeq h1 > ]"


def write_profile(folder, text=DOGS[0], notation=DOGS[1], **tables):
    """A profile with one accepted item, unless `tables` gives other rows."""
    tables = {
        "item": [f"10@{text}@1"],
        "parse": [f"1@10@{tokenize(text)}"],
        "result": [f"1@0@{mrs(text, notation)}"],
        "tree": ["1@1"],
    } | tables
    schema = [f"{name}:\n" + "".join(f"  {c} :string\n" for c in SCHEMA[name]) for name in SCHEMA]
    (folder / "relations").write_text("\n".join(schema), encoding="utf-8")
    for name, rows in tables.items():
        (folder / name).write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")
    return folder


def describe(sentence):
    forms = [word.form for word in sentence.words]
    arcs = {f"{forms[arc.head]} {arc.label} {forms[arc.dependent]}" for arc in sentence.arcs}
    return arcs | {f"top {forms[top]}" for top in sentence.tops}


def test_reads_words_and_graph(tmp_path):
    (sentence,) = redwoods.read(write_profile(tmp_path))
    assert (sentence.id, sentence.text) == ("10", "Dogs bark.")
    assert [(word.form, word.tag, word.lemma, word.frame) for word in sentence.words] == [
        ("Dogs", "NN", "dog", "n:x"),
        ("bark", "NN", "bark", "v:e-i"),
        (".", "NN", None, None),
    ]
    assert describe(sentence) == {"top bark", "bark ARG1 Dogs"}


RULES = {
    "determiner, compound and particle": (
        "The farm dog woke up",
        """_the_q<The> h4 x1 h2; compound<farm dog> h2 e2 x1 x2; _farm_n_1<farm> h3 x2;
        _dog_n_1<dog> h2 x1; _wake_v_up<woke> h1 e1 x1""",
        "top woke, woke ARG1 dog, The BV dog, farm compound dog",
    ),
    "possessive": (
        "Kim's dog",
        """unknown<Kim's dog> h1 e1 x1; named<Kim> h3 x2; def_explicit_q<'s> h4 x1 h2;
        poss<'s> h2 e2 x1 x2; _dog_n_1<dog> h2 x1""",
        "top dog, Kim poss dog",
    ),
    "coordination": (
        "Ann, Bo and Cy sang",
        """named<Ann> h2 x2; implicit_conj<Bo and Cy> h3 x1 x2 x3; named<Bo> h4 x4;
        _and_c<and> h5 x3 x4 x5; named<Cy> h6 x5; _sing_v_1<sang> h1 e1 x1""",
        "top sang, sang ARG1 Ann, Ann conj Bo, Bo _and_c Cy",
    ),
    "opening conjunction": (
        "But Kim left",
        "_but_c<But> h1 e1 i1 e2; named<Kim> h2 x1; _leave_v_1<left> h1 e2 x1",
        "top But, But ARG2 left, left ARG1 Kim",
    ),
    "negated conjunct": (
        "Kim came but did not stay",
        """named<Kim> h2 x1; _come_v_1<came> h1 e2 x1; _but_c<but> h1 e1 e2 e3;
        neg<not> h1 e4 h3; _stay_v_1<stay> h3 e3 x1""",
        "top came, came ARG1 Kim, came _but_c not, not ARG1 stay, stay ARG1 Kim",
    ),
    "contracted negation, and a modifier under it": (
        "Kim didn't sing there",
        """named<Kim> h2 x1; neg<didn't> h1 e1 h3; _sing_v_1<sing> h3 e2 x1;
        loc_nonsp<there> h1 e3 e1 x2; place_n<there> h4 x2""",
        "top n't, n't neg did, n't ARG1 sing, sing ARG1 Kim, there loc sing",
    ),
    "contracted modal": (
        "Kim couldn't sing",
        """named<Kim> h2 x1; neg<couldn't> h1 e1 h3; _could_v_modal<couldn't> h3 e2 h4;
        _sing_v_1<sing> h4 e3 x1""",
        "top n't, n't neg could, could ARG1 sing, sing ARG1 Kim",
    ),
    "imperative with a fixed expression": (
        "Get out of bed!",
        """pron<Get out of bed!> h2 x0; _get_v_1<Get> h1 e1 x0; _out+of_p<out of> h1 e2 e1 x1;
        _bed_n_1<bed> h3 x1""",
        "top Get, of ARG1 Get, of ARG2 bed, of mwe out",
    ),
    "hyphenated word": (
        "old-fashioned hats",
        """unknown<old-fashioned hats> h1 e1 x1; _old+fashioned_a_1<old-fashioned> h2 e2 x1;
        _hat_n_1<hats> h2 x1""",
        "top hats, fashioned mwe old, fashioned ARG1 hats",
    ),
    "number": (
        "two million ants",
        """unknown<two million ants> h1 e1 x1; card<two> h3 i1 i2; card<million> h4 i3 i4;
        times<million> h2 e2 x1 h3 h4; _ant_n_1<ants> h2 x1""",
        "top ants, two times million, million ARG1 ants",
    ),
    "degree word on a quantifier": (
        "almost all ants",
        """unknown<almost all ants> h1 e1 x1; _almost_x_deg<almost> h3 e2 u1;
        _all_q<all> h3 x1 h2; _ant_n_1<ants> h2 x1""",
        "top ants, almost ARG1 all, all BV ants",
    ),
    "partitive": (
        "some of us",
        """unknown<some of us> h1 e1 x1; part_of<some> h2 x1 x2; _some_q<some> h3 x1 h2;
        pron<us> h4 x2""",
        "top some, some part us",
    ),
    "unsaid noun": (
        "more than Kim came",
        """generic_entity<more than Kim> h2 x1; much-many_a<more> h2 e2 x1;
        more_comp<more> h2 e3 e2 x2; named<Kim> h3 x2; _come_v_1<came> h1 e1 x1""",
        "top came, came ARG1 more, more ARG2 Kim",
    ),
    "cycle": (
        "Their singing",
        """unknown<Their singing> h1 e1 x1; poss<Their> h2 e2 x1 x2; pron<Their> h3 x2;
        nominalization<singing> h2 x1 h4; _sing_v_1<singing> h4 e3 x2""",
        "top singing, Their poss singing",
    ),
    "two labels for one pair": (
        "both ants",
        """unknown<both ants> h1 e1 x1; _both_q<both> h3 x1 h2; card<both> h2 e2 x1;
        _ant_n_1<ants> h2 x1""",
        "top ants, both BV ants",
    ),
}


@pytest.mark.parametrize(("text", "notation", "expected"), RULES.values(), ids=RULES)
def test_rule(tmp_path, text, notation, expected):
    (sentence,) = redwoods.read(write_profile(tmp_path, text, notation))
    assert describe(sentence) == set(expected.split(", "))
    assert sentence.text == text


@pytest.mark.parametrize(
    ("raw", "tokens", "forms", "text"),
    [
        ("(⌊>ant>⌋s)", [(0, 1, "("), (3, 9, "ants"), (9, 10, ")")], "( ants )", "(ants)"),
        ("⌊/big/⌋ ants", [(0, 7, "⌊/big/⌋"), (8, 12, "ants")], "big ants", "big ants"),
        ("⌊λAnts¦a bλ⌋.", [(2, 6, "Ants"), (12, 13, ".")], "Ants .", "Ants."),
        ("a -- b", [(0, 1, "a"), (2, 3, "–"), (5, 6, "b")], "a -- b", "a -- b"),
        ("a . . . b", [(0, 1, "a"), (2, 3, "…"), (8, 9, "b")], "a ... b", "a ... b"),
        ('"a"', [(0, 1, "“"), (1, 2, "a"), (2, 3, "”")], '" a "', '"a"'),
    ],
)
def test_words_follow_the_raw_text(raw, tokens, forms, text):
    words = make_words(parse_tokens(p_input(tokens)), raw)
    assert [word.form for word in words] == forms.split()
    assert "".join(word.form + " " * word.space_after for word in words) == text


def test_one_warning_counts_the_skipped_items(tmp_path):
    text = DOGS[0]
    tokens, analysis = tokenize(text), mrs(*DOGS)
    rows = [  # text, well-formed, tokens, MRS, accepted
        (text, 1, tokens, analysis, 1),
        (text, 0, tokens, analysis, 1),
        (text, 1, tokens, analysis, -1),
        (text, 1, tokens, analysis, 0),
        (text, 1, tokens, analysis[:30], 1),
        (text, 1, "", analysis, 1),
        (text, 1, tokens, mrs(text, "unknown<Dogs bark.> h1 e1 u1"), 1),
        ("⌊×y×⌋", 1, p_input([(0, 1, "<math/>")]), analysis, 1),
    ]
    write_profile(
        tmp_path,
        item=[f"{i}@{row[0]}@{row[1]}" for i, row in enumerate(rows)],
        parse=[f"{i}@{i}@{row[2]}" for i, row in enumerate(rows)],
        result=[f"{i}@0@{row[3]}" for i, row in enumerate(rows)],
        tree=[f"{i}@{row[4]}" for i, row in enumerate(rows)],
    )
    with pytest.warns(SdpWarning) as caught:
        assert [sentence.id for sentence in redwoods.read(tmp_path)] == ["0"]
    assert [str(warning.message) for warning in caught] == [
        f"{tmp_path}: skipped 7 of 8 items: 2 without an accepted analysis, 1 ungrammatical, "
        "1 with an unreadable MRS, 1 without tokens, 1 with no word for the top, "
        "1 with markup in place of a word."
    ]


def test_takes_the_preferred_result_of_the_last_decision(tmp_path):
    rejected = mrs(DOGS[0], "_dog_v_1<Dogs> h1 e1")
    results = [f"1@0@{rejected}", f"1@1@{mrs(*DOGS)}"]
    write_profile(tmp_path, result=results, preference=["1@1"], tree=["1@0", "1@1"])
    (sentence,) = redwoods.read(tmp_path)
    assert "top bark" in describe(sentence)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"item": ["10@Dogs bark.@1", "11@Cats"]}, "item, line 2: expected 3 columns, but found 2"),
        ({"item": ["11@Cats@1"]}, "parse, line 1: item 10 is not in the item table"),
        ({"item": [r"10@Dogs \q@1"]}, "item, line 1: can't read the row"),
        ({"parse": ["1@10@(1, 0"]}, "parse, line 1: in p-input, expected a token"),
        ({"parse": []}, "result, line 1: parse 1 is not in the parse table"),
    ],
)
def test_damaged_rows(tmp_path, tables, message):
    with pytest.raises(FormatError, match=message):
        list(redwoods.read(write_profile(tmp_path, **tables)))


def test_compressed_table_whole_and_cut_short(tmp_path):
    plain = write_profile(tmp_path) / "result"
    data = gzip.compress(plain.read_bytes())
    plain.unlink()
    with pytest.raises(FormatError, match="the result table is missing"):
        list(redwoods.read(tmp_path))
    (tmp_path / "result.gz").write_bytes(data)
    assert len(list(redwoods.read(tmp_path))) == 1
    (tmp_path / "result.gz").write_bytes(data[:40])
    with pytest.raises(FormatError, match=r"result\.gz, line 1: can't read the row"):
        list(redwoods.read(tmp_path))


@pytest.mark.parametrize("schema", ["", "item:\n  i-id :integer\n", "not a schema\n"])
def test_damaged_schema(tmp_path, schema):
    (write_profile(tmp_path) / "relations").write_text(schema, encoding="utf-8")
    with pytest.raises(FormatError, match="relations: "):
        list(redwoods.read(tmp_path))


def test_is_profile(tmp_path):
    assert not redwoods.is_profile(tmp_path)
    with pytest.raises(FormatError, match="expected a profile"):
        redwoods.read(tmp_path)
    assert redwoods.is_profile(write_profile(tmp_path))
    assert not redwoods.is_profile(tmp_path / "item")


def test_imports_without_pydelphin_and_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "spacy_sdp.graphs.formats.redwoods", redwoods
    )  # the import below rebinds it
    for name in list(sys.modules):
        if name.startswith(("delphin", redwoods.__name__)):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "delphin", None)
    fresh = importlib.import_module(redwoods.__name__)
    with pytest.raises(SdpError, match=r"spacy-sdp\[train\]"):
        fresh.read(write_profile(tmp_path))


def edges(sentence):
    return {arc[:3] for arc in sentence.arcs} | {(None, top, "top") for top in sentence.tops}


def plain_forms(sentence):
    """The trial data has curly quotes and dashes where the raw text has ASCII."""
    plain = str.maketrans({"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "–": "--", "…": "..."})
    return [word.form.translate(plain) for word in sentence.words]


def test_agreement_with_gold_dm(data_dir):
    gold = {sentence.id: sentence for sentence in sdp.read(data_dir / "sdp-trial" / "dm.sdp")}
    pairs = []
    for sentence in redwoods.read(data_dir / "erg" / "tsdb" / "gold" / "wsj00"):
        if sentence.id > max(gold):
            break
        assert {arc.label for arc in sentence.arcs} <= set(LABELS)
        order = TopologicalSorter()
        for arc in sentence.arcs:
            order.add(arc.dependent, arc.head)
        order.prepare()  # raises on a cycle
        if sentence.id in gold and plain_forms(sentence) == plain_forms(gold[sentence.id]):
            pairs.append((edges(sentence), edges(gold[sentence.id])))

    n_correct = sum(len(ours & theirs) for ours, theirs in pairs)
    f1 = 200 * n_correct / sum(len(ours) + len(theirs) for ours, theirs in pairs)
    print(f"Labelled F1 {f1:.2f} on {len(pairs)} sentences")
    assert len(pairs) == 142
    assert f1 >= 95.5
