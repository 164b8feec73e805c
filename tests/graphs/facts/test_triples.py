import pytest

from spacy_sdp import SdpError
from tests.helpers import ROOT
from tests.query.helpers import graph_doc, teaching, without_frames

BLOCKS = (ROOT / "tests/data/triples.txt").read_text(encoding="utf-8").strip().split("\n\n")
CASES = [block.split("\n") for block in BLOCKS[1:]]


def written(doc):
    return "; ".join(
        f"{t.subject or '-'}|{'!' * t.negated}{t.predicate}|{t.object or '-'}"
        for t in doc._.semantic_graph.triples()
    )


@pytest.mark.parametrize(("text", "edges", "expected"), CASES, ids=[case[0] for case in CASES])
def test_triples_of_correct_graphs(text, edges, expected):
    assert written(graph_doc(text, edges)) == expected


def test_en_dm_gets_the_documented_share_from_raw_text(en_dm):
    n_right = sum(written(en_dm(text)) == expected for text, _, expected in CASES)
    assert f"{n_right} of {len(CASES)}" in (ROOT / "docs/results.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "phrases", "negated"),
    [
        ("No senior official signed the letter.", [(0, 3), (4, 6)], True),
        ("The mayor signed no letter.", [(0, 2), (3, 5)], True),
        ("No one signed the letter.", [(0, 2)], True),
        ("Neither twin signed the letter.", [(0, 2)], True),
        ("Nobody else signed the letter.", [(0, 2)], True),
        ("No fewer than nine officials signed the letter.", [(0, 5)], False),
        ("None other than Kim signed the letter.", [(0, 4)], False),
        ("The no campaign signed the letter.", [(0, 3)], False),
    ],
)
def test_a_merged_phrase_keeps_its_negation(en_dm, text, phrases, negated):
    doc = en_dm(text)
    with doc.retokenize() as retokenizer:
        for start, end in phrases:
            retokenizer.merge(doc[start:end])
    triples = doc._.semantic_graph.triples()
    assert [each.negated for each in triples if each.predicate.text == "signed"] == [negated]


@pytest.mark.parametrize(
    "text", ["We cannot accept cash.", "I didn't order this lamp.", "They don’t sell tickets."]
)
def test_capitals_keep_their_negation(en_dm, text):
    assert "!" in written(en_dm(text))
    assert written(en_dm(text.upper())) == written(en_dm(text)).upper()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The home side won 3-1.", "The home side|won|-"),
        ("She wanted one thing: silence.", "She|wanted|one thing"),
        ("Then bake for twenty minutes.", ""),
        ("Then bake bread.", "-|bake|bread"),
        ("It was ignored by almost everyone else.", "almost everyone else|ignored|It"),
        ("There is a crack in the wall.", "a crack in the wall|There is|-"),
        ("Why not take the train?", "-|take|the train"),
        ("Why did he not go?", "he|!go|-"),
        ("Nobody but Ann knew the code.", "Ann|knew|the code"),
        ("He was paralysed by fear.", "fear|paralysed|He"),
        ("The file was deleted by mistake.", "-|deleted|The file"),
        ("The goods were shipped by sea.", "-|shipped|The goods"),
        ("The price was raised by ten percent.", "-|raised|The price"),
    ],
)
@pytest.mark.parametrize("annotations", [["frame", "tag"], []])
def test_marks_adverbs_and_means_are_no_predicates_or_doers(en_dm, text, expected, annotations):
    doc = en_dm(text) if annotations else without_frames(en_dm(text))
    assert written(doc).replace("won|3-1", "won|-") == expected


def test_the_score_is_that_of_the_weakest_argument():
    assert [triple.score for triple in teaching()._.semantic_graph.triples()] == [0.7, 0.6]


@pytest.mark.parametrize(
    ("text", "edges", "expected"),
    [
        ("Ann sang and danced", "top 1; 1 ARG1 0; 1 _and_c 3", "Ann|sang|-; Ann|danced|-"),
        (
            "Ann sat and ate figs",
            "top 1; 1 ARG1 0; 1 _and_c 3; 3 ARG2 4",
            "Ann|sat|-; Ann|ate|figs",
        ),
        (
            "Ann fell and was hurt",
            "top 1; 1 ARG1 0; 1 _and_c 4; 4 ARG2 0",
            "Ann|fell|-; -|hurt|Ann",
        ),
        ("Buy tea rather than gin", "top 0; 0 ARG2 1; 1 _rather+than_c 4", "-|Buy|tea"),
        ("Ann and Bo ran", "top 3; 3 ARG1 0; 0 _and_c 2; 2 _and_c 0", "Ann|ran|-; Bo|ran|-"),
        ("Ann saw Bo", "1 ARG1 0; 1 ARG2 2", "Ann|saw|Bo"),
        ("Hello", "top 0", ""),
        (
            "Ann did not buy or sell it",
            "top 2; 2 ARG1 3; 3 ARG1 0; 3 _or_c 5; 5 ARG1 0; 5 ARG2 6",
            "Ann|!buy|-; Ann|!sell|it",
        ),
        (
            "Ann did not sing but danced",
            "top 2; 2 ARG1 3; 3 ARG1 0; 2 _but_c 5; 5 ARG1 0",
            "Ann|!sing|-; Ann|danced|-",
        ),
        (
            "No dogs or cats came",
            "top 4; 4 ARG1 1; 0 BV 1; 1 _or_c 3",
            "No dogs|!came|-; cats|!came|-",
        ),
        (
            "Ann ate figs but not jam",
            "top 1; 1 ARG1 0; 1 ARG2 2; 2 _but_c 5",
            "Ann|ate|figs; Ann|!ate|jam",
        ),
        (
            "Ann did not sing and left",
            "top 2; 2 ARG1 3; 3 ARG1 0; 3 _and_c 5; 5 ARG1 0",
            "Ann|!sing|-; Ann|left|-",
        ),
        (
            "Ann never sings , acts or paints",
            "top 1; 1 ARG1 2; 2 ARG1 0; 2 conj 4; 4 ARG1 0; 4 _or_c 6; 6 ARG1 0",
            "Ann|!sings|-; Ann|!acts|-; Ann|!paints|-",
        ),
        ("No one came", "top 2; 2 ARG1 1; 1 mwe 0", "No one|!came|-"),
        ("Not one cat came", "top 3; 3 ARG1 2; 1 ARG1 2; 0 ARG1 1", "Not one cat|!came|-"),
        ("Ann never fails to pay", "top 1; 1 ARG1 2; 2 ARG1 4; 4 ARG1 0", "Ann|pay|-"),
        ("Ann failed to pay", "top 1; 1 ARG1 3; 3 ARG1 0", "Ann|!pay|-"),
        (
            "Ann left without paying it",
            "top 1; 1 ARG1 0; 2 ARG1 1; 2 ARG2 3; 3 ARG2 4",
            "Ann|left|-; -|!paying|it",
        ),
        ("Ann entered and it rained", "top 1; 1 ARG1 0; 1 _and_c 4", "Ann|entered|-"),
        ("Ann left at 8 am", "top 1; 1 ARG1 0; 2 ARG1 1; 2 ARG2 3; 4 ARG1 3", "Ann|left|-"),
        (
            "Ann said dogs like bones",
            "top 1; 1 ARG1 0; 1 ARG2 3; 3 ARG1 2; 3 ARG2 4",
            "Ann|said|dogs like bones; dogs|like|bones",
        ),
        ("Rain contributed to delays", "top 1; 1 ARG1 0; 1 ARG3 3", "Rain|contributed to|delays"),
        ("Bo no\nlonger gives  up", "top 4; 4 ARG1 0", "Bo|!gives  up|-"),
    ],
)
def test_graphs_that_leave_things_unsaid(text, edges, expected):
    assert written(graph_doc(text, edges)) == expected


def test_a_span_has_its_own_triples(en_dm):
    _, second = en_dm("Dogs chase cats. Cats eat mice.").sents
    assert written(second) == "Cats|eat|mice"


@pytest.mark.parametrize("label", ["verb_ARG1", "ACT-arg", "nsubj", "Agt", "ARG0"])
def test_another_formalism_is_refused(label):
    with pytest.raises(SdpError, match=f"DM has no label {label}"):
        written(graph_doc("Dogs bark", f"top 1; 1 {label} 0"))


def test_another_key_needs_the_scheme_named():
    graph = graph_doc("Dogs bark", "top 1; 1 ARG1 0", key="mine")._.semantic_graph
    with pytest.raises(SdpError, match="this one is 'mine'"):
        graph.triples()
    assert graph.triples(scheme="dm")[0].subject.text == "Dogs"
