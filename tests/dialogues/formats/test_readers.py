import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sdp import FormatError, SdpWarning
from spacy_sdp.dialogues import Dialogue, Turn, formats
from spacy_sdp.dialogues.records import join_words
from spacy_sdp.graphs import Arc
from tests.dialogues.helpers import CHAT_FILES, CHATS, TWO
from tests.helpers import TINY


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(formats.read(tmp_path / name))

    return read


def turns(found):
    return [[(turn.speaker, turn.text) for turn in dialogue.turns] for dialogue in found]


def cddt(*arcs):
    dialog = [{"turn": 0, "utterance": "一 二 三"}, {"turn": 1, "utterance": "四"}]
    return json.dumps([{"id": 7, "dialog": dialog, "relationship": [a.split() for a in arcs]}])


def test_cddt():
    first, second = formats.read(CHATS)
    assert first.turns[2] == Turn(
        "A", "如果着急，可以取消", ["如果", "着急", "，", "可以", "取消"], [0, 3]
    )
    assert (second.id, second.turn_roots) == ("2", [0, 3, 7])
    assert Arc(0, 7, "req-proc") in second.arcs


@pytest.mark.parametrize("name", ["out.json", "out.conllu", "out.spacy", "out.conllu.gz"])
def test_round_trip(name, tmp_path):
    found = list(formats.read(CHATS))
    found[0].turns += [Turn(None, "", []), Turn('甲 | "乙"', "", [])]
    formats.write(found, tmp_path / name)
    assert formats.is_dialogue_file(tmp_path / name)
    assert list(formats.read(tmp_path / name)) == found


@st.composite
def annotated_dialogues(draw):
    """Each word hangs from the one before, and each turn's first from any earlier word."""
    forms = st.sampled_from(["好", "的", "_", "#", "1", "|", '"', "a=b", "，", "🐈"])
    speakers = st.sampled_from([None, "Q", "客服 1", "a = b"])
    pairs = draw(st.lists(st.tuples(speakers, st.lists(forms, max_size=4)), min_size=1, max_size=4))
    dialogue = Dialogue([Turn(who, join_words(words), words) for who, words in pairs], id="7")
    for words in filter(None, dialogue.ranges):
        dialogue.turn_roots.append(words[0])
        if words[0]:
            dialogue.arcs.append(Arc(draw(st.integers(0, words[0] - 1)), words[0], "qst-ans"))
        labels = st.sampled_from(["obj", "att", "elbr"])
        dialogue.arcs += [Arc(word - 1, word, draw(labels)) for word in words[1:]]
    dialogue.find_edus()
    return dialogue


@pytest.mark.parametrize("format", formats.OUTPUT_FORMATS)
@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(written=annotated_dialogues().filter(lambda dialogue: dialogue.words))
def test_any_dialogue_is_read_back(tmp_path_factory, format, written):
    formats.write([written], path := tmp_path_factory.getbasetemp() / "dialogue", format)
    assert list(formats.read(path)) == [written]


def test_conllu_keeps_scores_signals_gaps_and_empty_dialogues(tmp_path):
    turn = Turn("Q", "a b，#", ["a", "b", "，", "#"], [0, 3], ["cond", "a b"])
    found = [Dialogue([]), Dialogue([turn], [Arc(1, 0, "att", 0.25)], [1]), Dialogue([], id="x")]
    formats.write(found, tmp_path / "out.conllu")
    assert list(formats.read(tmp_path / "out.conllu")) == found


@pytest.mark.parametrize(
    ("arcs", "error", "dependents"),
    [
        (["0-1 obj 0-2", "0-1 elbr 1-1"], "no head at 0-3", [1, 3]),
        (["0-1 obj 0-2", "0-1 obj 0-3", "0-2 att 0-3"], "several heads at 0-3", [1]),
        (["0-3 obj 0-2", "0-2 obj 0-3", "0-1 elbr 1-1"], "a cycle through 0-2", [3]),
        (["0-1 obj 0-2", "0-1 obj 0-2", "0-1 obj 0-3"], "a repeated arc to 0-2", [1, 2]),
        (["0-1 obj 0-2", "0-1 obj 0-3"], "no link to another turn at 1-1", [1, 2]),
        (["0-1 obj 0-2", "0-9 obj 0-3"], "no word 0-9", [1]),
    ],
)
def test_annotation_errors_are_reported_and_masked(read, arcs, error, dependents):
    with pytest.warns(SdpWarning, match=rf"dialogue 1 \(id 7\).*{error}"):
        (dialogue,) = read("bad.json", cddt("0-0 root 0-1", "1-0 root 1-1", *arcs))
    assert [arc.dependent for arc in dialogue.arcs] == dependents


def test_codt_may_be_partial(read, tmp_path):
    rows = "1   我\t_\tPN\tPN\t_\t-1\tnone\t_\t_\n2\t来\t_\tVV\tVV\t_\t0\troot\t_\t2.0\n"
    (sentence,) = read("dev.conll", rows + "3\t了\t_\tAS\tAS\t_\t2\tadjct\t_\t0.9\n")
    assert (sentence.arcs, sentence.turn_roots) == ([Arc(1, 2, "adjct")], [1])
    assert formats.is_dialogue_file(tmp_path / "dev.conll")
    assert not formats.is_dialogue_file(TINY)


@pytest.mark.filterwarnings("ignore:.*read as GB18030")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("name", CHAT_FILES)
def test_chats_as_people_keep_them(read, name, encoding):
    content = CHAT_FILES[name].replace("\n", "\r\n").encode(encoding)
    assert turns(read(name, content)) == turns(read("export", gzip.compress(content))) == TWO


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A: 一\n\nB: 二\n\nA: 三", [("A", "一"), ("B", "二"), ("A", "三")]),
        ("A: 看\nhttp://a.cn/1\nB:\n好", [("A", "看\nhttp://a.cn/1"), ("B", "好")]),
        ("订单号:12\n在吗\n在的", [(None, "订单号:12"), (None, "在吗"), (None, "在的")]),
        (
            "订单号:1\n没到\n稍等\n原因:缺货\n好",
            [(None, t) for t in ["订单号:1", "没到", "稍等", "原因:缺货", "好"]],
        ),
        ("A: 一\n\n二\nB: 三", [("A", "一\n\n二"), ("B", "三")]),
        ("甲 2023-05-01 10:00:01\n一\n\n乙 10:02\n二: 三", [("甲", "一"), ("乙", "二: 三")]),
        ("2023年5月1日 10:00 甲：一\n12/05/2023, 10:00 - 乙: 二", [("甲", "一"), ("乙", "二")]),
        ("2023-05-01T10:00:01.5Z 甲: 一\n[2023/5/1 上午9:00] 乙: 二", [("甲", "一"), ("乙", "二")]),
        ("客服1: 10点\n客服2:8点", [("客服1", "10点"), ("客服2", "8点")]),
    ],
)
def test_a_transcript_of_one_dialogue(read, text, expected):
    assert turns(read("chat.txt", text)) == [expected]


def test_what_may_be_misread_draws_a_warning(read):
    with pytest.warns(SdpWarning, match="'电话' is read as a speaker"):
        read("a.txt", "Q: 一\nA: 二\n电话: 138\nQ: 三\nA: 四")
    with pytest.warns(SdpWarning, match="If case_id tells dialogues apart"):
        read("a.csv", "case_id,speaker,text\n1,Q,一")


def test_a_space_follows_a_decomposed_accent():
    assert join_words(["cafe\u0301", "noir", "好"]) == "cafe\u0301 noir好"


def test_field_names(read):
    assert turns(read("a.csv", "id,speaker,text\n1,Q,一\n2,A,二")) == [[("Q", "一"), ("A", "二")]]
    lines = (json.dumps({"conversationId": n, "speaker": "Q", "content": "一"}) for n in (1, 2))
    assert turns(read("a.jsonl", "\n".join(lines))) == [[("Q", "一")]] * 2


def test_gb18030_with_rarer_characters(read):
    with pytest.warns(SdpWarning, match="GB18030"):
        assert turns(read("a.txt", "Q: 嗯嗯👍".encode("gb18030"))) == [[("Q", "嗯嗯👍")]]


def test_quotation_marks_in_cells(read):
    assert turns(read("a.tsv", 'speaker\ttext\nA\t"好\nB\t27"')) == [[("A", '"好'), ("B", '27"')]]
    assert turns(read("a.tsv", 'speaker\ttext\nA\t"好" 的\n')) == [[("A", '"好" 的')]]
    assert turns(read("a.csv", 'speaker;text\nA;"一\n""二"""\n')) == [[("A", '一\n"二"')]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"dialog": [}\n]', "line 2: not valid JSON"),
        ("a.json", '[{"id": 3, "dialog": [{"turn": 0}]}]', r"1 \(id 3\): turn 0 has no text"),
        ("a.json", '[{"dialog": [{"turn": null, "utterance": ""}]}]', "needs a number"),
        ("a.json", cddt("0-0 root"), "expected an arc such as"),
        ("a.jsonl", '{"role": "A", "content": ""}\n{"role": "B"}', "line 2: expected a message"),
        ("a.jsonl", '{"role": "A", "content": ""}\n{"role"', "line 2: not valid JSON"),
        ("a.csv", "1,A,好\n", "line 1: found no header"),
        ("a.csv", "id,speaker,text\n1,A,好\n1,B,一,二\n", "line 3: expected 3 cells, found 4"),
        ("a.csv", 'id,speaker,text\n1,A,"好\n1,B,二\n', "line 2: a quotation mark"),
        ("a.csv", 'speaker,text\nA,"好"的\n', "line 2: a quotation mark"),
        ("a.csv", "speaker,text\nA,一\n二\n", "line 3: expected 2 cells, found 1"),
        ("a.jsonl", '{"role": "A", "content": "\\ud83d"}', "line 1: .* half of a character"),
        ("a.conllu", '# speakers = ["A"]\n1\t好' + "\t_" * 7 + "\tTurn=1", "line 2: Turn=1 is"),
        ("a.sdp", "#SDP 2015\n#1\n1\ta\ta\tDT\t-\t-\t_\n", "holds semantic graphs"),
    ],
)
def test_malformed_input_is_named_by_its_place(read, name, content, message):
    with pytest.raises(FormatError, match=f"{name}.*{message}"):
        read(name, content)


def test_the_real_treebanks(data_dir):
    with pytest.warns(SdpWarning) as caught:
        found = list(formats.read(data_dir / "cddt" / "train_40.json"))
    assert (sum(len(d.turns) for d in found), sum(len(d.words) for d in found)) == (955, 8056)
    assert len(caught) == 7
    assert len(list(formats.read(data_dir / "codt" / "BC-Dev.conll"))) == 974


def test_a_comment_after_the_last_dialogue_is_no_dialogue(read):
    text = '# speakers = ["A"]\n1\tHi\t_\t_\t_\t_\t0\troot\t_\t_\n\n'
    assert read("b.conllu", text + "# the end\n") == read("a.conllu", text) != []
