import pytest
import spacy

from spacy_sdp import make_dialogue
from spacy_sdp.dialogues.word_segmenter import LiteralSegmenter, WordSegmenter


@pytest.fixture(scope="module")
def segmenter(zh_dialogue):
    bundled = zh_dialogue.tokenizer
    return LiteralSegmenter(bundled.vocab, bundled.model.copy()).from_bytes(bundled.to_bytes())


def words(doc):
    return [token.text for token in doc]


LITERALS = """
    12,999 1,234,567.89 １２．５% 1,200万 ￥99 $1,299.00 ¥3.5万 50% 3.5％
    18:00 14：30 9:05:30 １８：００ 3点30分 8点半 16:9
    2024-03-05 2024/3/5 2024.3.5 3/5 2024-03-05T18:00 2024年3月5日 3月5号 2024年3月
    https://a.cn/b?c=1&d=%20#e www.a.de item.jd.com/12.html jd.com li.na+1@mail.163.com 12345@qq.com
    JD20240305 20240305-001 112-1234567-1234567 010-12345678 400-123-4567 AB_12-c 4586887
    iPhone15 128GB 2.5kg v1.2.3 192.168.1.1 ＡＢ１２
    👨‍👩‍👧 👍🏽 🇨🇳 1️⃣ ❤️ 🏳️‍🌈 🤷‍♀️
""".split()


def test_a_literal_is_one_word(segmenter):
    for frame in ("{}", "这个是{}吗", "好，{}。", "看{},好的", "是{}?"):
        docs = segmenter.pipe(frame.format(literal) for literal in LITERALS)
        assert [x for x, doc in zip(LITERALS, docs, strict=True) if x not in words(doc)] == []


@pytest.mark.parametrize(
    "expected",
    [
        "这 台 电脑 要 12,999 元",
        "选 1 , 2 , 3",
        "选 5 , 100 , 20",
        "价格 是 100 ， 200 个",
        "问题 1 ： 300 元",
        "9:00 - 18:00",
        "10 - 20 元",
        "1.5万 元",
        "🇨🇳 🇯🇵 😀 😀",
        "（ https://a.cn/b ）",
        "( https://a.cn/b ) .",
    ],
)
def test_what_only_stands_together_is_split(segmenter, expected):
    assert words(segmenter(expected.replace(" ", ""))) == expected.split()


def test_the_first_version_still_splits_at_marks(segmenter):
    assert words(WordSegmenter(segmenter.vocab, segmenter.model)("18:00")) == ["18", ":", "00"]


def test_texts_are_split_alike_alone_and_together(segmenter):
    texts = ["", "我的订单还没到", " ", "\u3000订 单\r\n\n3.5👍🏽 ", "a-" * 1500, "", "请稍等\x1c"]
    together = list(segmenter.pipe(texts))
    assert [doc.text for doc in together] == texts
    assert list(map(words, together)) == [words(segmenter(text)) for text in texts]
    assert [doc.text for doc in segmenter.pipe(["", ""])] == ["", ""]


def test_lines_in_one_doc_are_split_as_thinc_splits_each(segmenter, monkeypatch):
    text = "我的订单还没到\n好\n到货以后请您联系快递员\n好\n员工18:00下班"
    fast = words(segmenter(text))
    monkeypatch.setenv("SPACY_SDP_INT8", "0")
    assert fast == words(segmenter(text))


def test_weights_are_saved_in_half_the_room(zh_dialogue, segmenter, tmp_path):
    settings = zh_dialogue.config["nlp"]["tokenizer"]
    config = {"nlp": {"tokenizer": settings | {"@tokenizers": "spacy_sdp.WordSegmenter.v2"}}}
    nlp = spacy.blank("zh", config=config)
    nlp.tokenizer.from_bytes(full := segmenter.model.to_bytes())
    nlp.to_disk(tmp_path)
    assert (tmp_path / "tokenizer").stat().st_size < 0.51 * len(full)
    loaded = spacy.load(tmp_path)
    assert loaded.tokenizer.model.to_bytes() == nlp.tokenizer.model.to_bytes()
    assert words(make_dialogue(loaded, [("甲", "我们18:00下班")])) == ["我们", "18:00", "下班"]
    loaded.max_length = 3
    with pytest.raises(ValueError, match="E088"):
        make_dialogue(loaded, [("甲", "我们18:00下班")])
