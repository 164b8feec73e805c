import warnings

import pytest

from spacy_sdp import SdpWarning, make_dialogue
from spacy_sdp.ml.scripts import foreign_script
from tests.helpers import run

ENGLISH = "Could you tell me when my order will arrive?"
CHINESE = "我的订单什么时候发货？"


def messages(call):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call()
    return [str(each.message) for each in caught if each.category is SdpWarning]


@pytest.mark.parametrize(
    ("text", "in_chinese_pipeline", "in_english_pipeline"),
    [
        (ENGLISH, "latin", None),
        ("hi\nwho has the key", "latin", None),
        ("WHERE IS MY ORDER", "latin", None),
        ("Why does print(x) fail on my laptop?", "latin", None),
        (f"{ENGLISH} Please ask 王小明 about the parcel today.", "latin", None),
        ("Thanks, 欧阳娜娜", None, None),
        ("Tchaikovsky (Пётр Ильич Чайковский) was a composer.", "latin", None),
        ("For example, Kochira-wa Tanaka-san (こちらは田中さんです, どうぞ).", "other", None),
        ("Вчера мы посмотрели новый фильм Gone with Wind и пошли домой.", "other", "other"),
        (CHINESE, None, "han"),
        ("你好", None, "han"),
        ("我的 iPhone 15 Pro Max 坏了", None, "han"),
        ("报错了 connection refused by remote host", None, None),
        ("看这个https://example.com/how/to/do/it可以吗", None, "han"),
        ("Где мой заказ?", "other", "other"),
        ("注文はいつ届きますか", "other", "other"),
        ("배송은 언제 되나요", "other", "other"),
        ("मेरा ऑर्डर कहाँ है", "other", "other"),
        ("α + β < γ, δ ¯\\_(ツ)_/¯", None, None),
        ("iPhone 15 Pro Max", None, None),
        ("ok\nok\nok 👍", None, None),
        ("https://example.com/where-is-my-order?a=b ann@example.com", None, None),
        ("for item in items:\n    print(item, end='')\n    total = total + item", None, None),
        ("```\nthis is only a log\n```", None, None),
        ("sudo apt install build tools", None, None),
        ("SELECT name FROM users", None, None),
        ("12,999 18:00 2024-03-05", None, None),
    ],
)
def test_the_script_of_a_text(text, in_chinese_pipeline, in_english_pipeline):
    assert foreign_script(text, "han") == in_chinese_pipeline
    assert foreign_script(text, "latin") == in_english_pipeline


def test_the_wrong_language_gets_one_warning_that_names_a_pipeline(zh_dialogue, en_dm):
    for nlp, text, advice in [
        (zh_dialogue, ENGLISH, "use en_dialogue"),
        (en_dm, CHINESE, "use zh_dialogue"),
        (zh_dialogue, "Где мой заказ?", "no pipeline"),
    ]:
        (message,) = messages(lambda: list(nlp.pipe([text, "", text])))  # noqa: B023
        assert advice in message


def test_a_job_warns_once(tmp_path):
    (chats := tmp_path / "chats.txt").write_text(f"ann: {ENGLISH}\nbo: soon\n\n" * 3)
    result = run("parse", "zh_dialogue", chats, "--shard-size", 1)
    assert result.stderr.count("Warning") == result.stderr.count("isn't Chinese") == 1


def test_only_characters_that_are_not_the_pipelines_own_words_are_warned_of(zh_dialogue):
    def parse(content):
        return messages(lambda: zh_dialogue(make_dialogue(zh_dialogue, [("客户", content)])))

    assert parse("我想看一下再买") == []
    (message,) = parse(list("如果着急可以取消订单修改地址"))
    assert "single characters" in message
