"""What each app writes that is no one's speech, and what it says of times and replies."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from spacy_sdp import FormatError, SdpWarning
from spacy_sdp.dialogues import formats
from spacy_sdp.files import archives
from tests.dialogues.chats import layouts
from tests.dialogues.chats.layouts import lines, pretty

pytestmark = pytest.mark.filterwarnings("error::spacy_sdp.SdpWarning")

RULE = "=" * 64
CALL = {"name": "forecast", "arguments": "{}"}
ASK, ANSWER = {"role": "user", "content": "Rain?"}, {"role": "assistant", "content": "No"}
RULES = {"role": "system", "content": "Be brief"}
SPEECH = ["Ann|It costs 3.50 (with tax)", "Ann|<sarcasm>", "Bo 6'2\"|report.pdf（请查收）"]
SAMPLES = {
    "iphone.txt": (
        "[3/14/24, 9:05:12\u202fAM] Club: \u200eMessages are encrypted.\r\n"
        "[3/14/24, 9:06:40\u202fAM] ~\u202fAnn: Which?\nBo: said two"
        " \u200e<This message was edited>\r\n"
        "\u200e[3/14/24, 9:07:30\u202fAM] Bo: \u200eimage omitted\r\n"
        "[3/14/24, 1:15:09\u202fPM] \u202a+1 555 0100\u202c: This \u200e<attached: 1.jpg>\r\n",
        [["Ann|Which?\nBo: said two", "+1 555 0100|This"]],
    ),
    "android.txt": (
        "5/2/24, 8:10 AM - Messages and calls are end-to-end encrypted.\n"
        '5/2/24, 8:11 AM - Ann created group "Trip: May"\n'
        "5/2/24, 8:12 AM - Ann: Bring\n\na coat\n5/2/24, 8:21 AM - Bo: <Media omitted>\n\n"
        "5/2/24, 8:22 AM - Bo: IMG-20240502-WA0001.jpg (file attached)\nMine\n"
        "5/2/24, 8:23 AM - Bo: This message was deleted\n",
        [["Ann|Bring\n\na coat", "Bo|Mine"]],
    ),
    "android-zh.txt": (
        "2024/6/8 凌晨1:30 - 小禾 加入了群组\n2024/6/8 清晨5:31 - 小禾: 早\n"
        "2024/6/8 傍晚6:20 - 小禾: <省略影音内容>\n2024/6/8 晚上8:50 - 阿岚: 好\n",
        [["小禾|早", "阿岚|好"]],
    ),
    "not-notices.txt": (
        "".join(f"15/04/2024, 09:30 - {turn.replace('|', ': ')}\n" for turn in SPEECH),
        [SPEECH],
    ),
    "caption.txt": (
        "[15/04/2024, 09:30:00] Bo: \u200e<attached: 1.jpg>\nname, message, time\n",
        [["Bo|name, message, time"]],
    ),
    "dashed-logs.txt": (
        "2024-05-01 10:00 - A: 一\n2024-05-01 10:01 - B: 二\n\n"
        "2024-05-02 10:00 - A: 三\n2024-05-02 10:01 - B: 四\n",
        [["A|一", "B|二"], ["A|三", "B|四"]],
    ),
    "wechat-form.txt": (
        "加油！:\n姓名：张三\n电话：123\n地址：北京\n\nLee, Jo:\nok\n",
        [["加油！|姓名：张三\n电话：123\n地址：北京", "Lee, Jo|ok"]],
    ),
    "names-above.txt": ("A:\n一\nB:\n二\n\nC:\n三\nD:\n四", [["A|一", "B|二"], ["C|三", "D|四"]]),
    "zoom.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nAnn: Hi\n\n00:02.000 --> 00:03.000\nLee, Jo: No\n",
        [["Ann|Hi", "Lee, Jo|No"]],
    ),
    "rolling.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nthe<00:00:01.500><c> plan: go</c>\n\n"
        "00:02.000 --> 00:03.000\nthe plan: go\nnow\n\n00:03.000 --> 00:04.000\nnow\n\n"
        "00:04.000 --> 00:05.000\nplease\n\n00:05.000 --> 00:06.000\nthanks\n",
        [["None|the plan: go\nnow", "None|please", "None|thanks"]],
    ),
    "langchain.json": (
        pretty(
            [
                {"type": type, "content": f"<think>hm</think>{type}"}
                for type in ("system", "human", "tool", "ai")
            ]
        ),
        [["human|human", "ai|ai"]],
    ),
    "rows.jsonl": (
        lines(
            {"type": type, "ts": 1, "speaker": "A", "name": "Title", "text": "hi", "turns": 2}
            for type in ("message", "power_tools")
        ),
        [["A|hi", "A|hi"]],
    ),
    "logs.txt": (
        "[2024-05-01 10:00] A: 一\n[2024-05-01 10:01] B: 二\n\n"
        "[2024-05-02 10:00] A: 三\n[2024-05-02 10:01] B: 四\n",
        [["A|一", "B|二"], ["A|三", "B|四"]],
    ),
    "qq.txt": (
        f"消息记录\n\n{RULE}\n消息分组:群\n{RULE}\n消息对象:摄影\n{RULE}\n\n"
        "2024-03-09 9:15:02 【管理】小禾(10101)\n在吗\n\n"
        "2024-03-09 9:15:09 系统消息(10000)\n有人加入\n\n"
        f"2024-03-09 9:16:47 阿岚<a@example.com>\n在\n{RULE}\n看\n\n"
        "2024-03-09 9:17:10 小禾(20202)\n好\n\n"
        f"{RULE}\n消息分组:好友\n{RULE}\n消息对象:阿岚\n{RULE}\n\n"
        "2024-03-10 下午1:00:00 阿岚\n[图片]\n\n"
        "2024-03-10 下午1:00:05 阿岚\n如图\n",
        [["小禾|在吗", f"阿岚|在\n{RULE}\n看", "小禾 (20202)|好"], ["阿岚|如图"]],
    ),
    "wechat.txt": (
        "小禾:\n到了吗？\n\n阿岚:\n「小禾：到了吗？」\n- - - - - - - -\n"
        "到了\n\n在前台\n\n阿岚:\n[图片]\n",
        [["小禾|到了吗？", "阿岚|到了\n\n在前台"]],
    ),
    "title.txt": (
        "售后记录\n\n————— 2024-05-06 —————\n\n"
        "客户 10:01\n不亮了\n客服 10:02\n换一个\n客户 10:03\n好",
        [["客户|不亮了", "客服|换一个", "客户|好"]],
    ),
    "title-and-names.txt": (
        "Support log\n\nAnn: It broke\nagain\ntoday\nBo: Sorry\nto hear\nAnn: Thanks\n",
        [["Ann|It broke\nagain\ntoday", "Bo|Sorry\nto hear", "Ann|Thanks"]],
    ),
    "no-names.txt": (
        "hello\nmeet at 10:30\nor at 11:00",
        [["None|hello", "None|meet at 10:30", "None|or at 11:00"]],
    ),
    "meeting.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v.loud Ann>Q &amp; A</v><v Bo>Note: <b>no</b>\n\n"
        "00:02.000 --> 00:03.000\n[Music]\n\n00:03.000 --> 00:04.000\nnot now\n",
        [["Ann|Q & A", "Bo|Note: no\nnot now"]],
    ),
    "film.srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}- Is 1 < 2?\n- Yes\n\n"
        '2\n00:00:03,000 --> 00:00:04,000\n<font color="red">Good\nto know</font>\n',
        [["None|Is 1 < 2?", "None|Yes", "None|Good\nto know"]],
    ),
    "openai.jsonl": (
        lines(
            {"content": "A title", "messages": [RULES, ASK, *m, ANSWER]}
            for m in (
                [{"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "{}"}],
                [{"role": "assistant", "function_call": CALL}, {"role": "function", "content": {}}],
                [{"type": "function_call", **CALL}, {"type": "function_call_output", "output": ""}],
                [
                    {"role": "assistant", "content": [{"type": "tool_use", **CALL}]},
                    {"role": "user", "content": [{"type": "tool_result", "content": "{}"}]},
                ],
            )
        ),
        [["user|Rain?", "assistant|No"]] * 4,
    ),
    "tasks.json": (
        pretty([ASK, {"role": "system", "content": "No"}]),
        [["user|Rain?", "system|No"]],
    ),
    "conversations.json": (
        pretty(
            {
                "current_node": "c",
                "mapping": {
                    id: {
                        "parent": parent,
                        "message": {"author": {"role": role}, "content": {"parts": [text]}},
                    }
                    for id, parent, role, text in [
                        ("a", None, "user", "Rain?"),
                        ("b", "a", "assistant", "Yes"),
                        ("c", "a", "assistant", "No"),
                    ]
                },
            }
        ),
        [["user|Rain?", "assistant|No"]],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SAMPLES)
def test_only_speech_is_kept(said, name):
    assert said(name, SAMPLES[name][0]) == SAMPLES[name][1]


def details(chat):
    return [(turn.time, turn.message_id, turn.reply_to) for turn in chat.turns]


def test_telegram_and_discord_keep_replies_and_drop_notices(read):
    chat = [("A", "one"), ("B", "pinned"), ("B", "two")]
    telegram, discord = layouts.telegram(chat), layouts.discord(chat)
    telegram["messages"][1]["type"], discord["messages"][1]["type"] = "service", "ThreadCreated"
    telegram["messages"][2]["reply_to_message_id"] = 0
    discord["messages"][2] |= {"type": "Reply", "reference": {"messageId": "0"}}
    for export in (telegram, discord):
        assert details(*read("a.json", json.dumps(export))) == [
            ("2024-03-14T11:58:00", "0", None),
            ("2024-03-14T12:00:00", "2", "0"),
        ]


def test_convokit_keeps_replies(read):
    first = {"id": "a", "root": "a", "user": "A", "text": "一", "reply-to": None, "timestamp": 1}
    second = first | {"id": "b", "reply-to": "a", "timestamp": 1710417480}
    assert details(*read("a.jsonl", lines([first, second]))) == [
        ("1", "a", None),
        ("2024-03-14T11:58:00+00:00", "b", "a"),
    ]


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["5/2/24", "5/3/24"], "5/2/24, 21:00"),
        (["5/2/24", "5/13/24"], "2024-05-02T21:00:00"),
        (["5/2/24", "13/2/24"], "2024-02-05T21:00:00"),
        (["2024년 4월 15일"], "2024년 4월 15일, 21:00"),
        (["Apr 15, 2015"], "2015-04-15T21:00:00"),
        (["15/04"], "15/04, 21:00"),
    ],
)
def test_the_order_of_a_date_is_never_guessed(read, dates, first):
    (chat,) = read("a.txt", "".join(f"{date}, 21:00 - A: hi\n" for date in dates))
    assert chat.turns[0].time == first


@pytest.mark.parametrize(
    ("second", "first"),
    [("24/04/15", "24/04/15 9:00"), ("24/04/16", "2024-04-15"), ("25/04/15", "2015-04-24")],
)
def test_a_short_year_is_the_number_that_stays(read, second, first):
    (chat,) = read("a.csv", f"time,speaker,text\n24/04/15 9:00,A,hi\n{second} 9:00,B,hi")
    assert chat.turns[0].time.startswith(first)


def message(user, ts, text, **more):
    return {"type": "message", "user": user, "ts": f"171041748{ts}.000100", "text": text} | more


SLACK = {
    "users.json": [{"id": "U1", "profile": {"real_name": "Ann"}}, {"id": "U2", "name": "bo"}],
    "channels.json": [{"id": "C1", "name": "ops"}],
    "ops/2024-03-14.json": [
        message("U2", 0, "<@U2> has joined", subtype="channel_join"),
        message(
            "U1", 1, "<@U2> is <http://a.example|it> up &amp; well?", thread_ts="1710417481.000100"
        ),
    ],
    "ops/2024-03-15.json": [message("U2", 2, "<!here> yes", thread_ts="1710417481.000100")],
    "fun/2024-03-14.json": [message("U3", 3, "see <#C1|ops>")],
}


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_slack_export_as_a_zip_a_folder_a_channel_or_a_day(read, tmp_path):
    files = {f"export/{name}": pretty(value) for name, value in SLACK.items()}
    fun, ops = read("export.zip", zipped(files))
    assert (fun.id, fun.turns[0].speaker, fun.turns[0].text) == ("fun", "U3", "see #ops")
    assert [(t.speaker, t.text, t.reply_to) for t in ops.turns] == [
        ("Ann", "@bo is it up & well?", None),
        ("bo", "@here yes", ops.turns[0].message_id),
    ]
    ZipFile(tmp_path / "export.zip").extractall(tmp_path)
    assert list(formats.read(tmp_path / "export")) == [fun, ops]
    assert list(formats.read(tmp_path / "export" / "ops")) == [ops]
    assert next(formats.read(tmp_path / "export/ops/2024-03-15.json")).turns == ops.turns[1:]


@pytest.mark.parametrize(
    ("name", "extra"),
    [
        ("_chat.txt", "00000001-data.csv"),
        ("WhatsApp Chat with Bo.txt", "PTT-1.opus"),
        ("utterances.jsonl", "speakers.json"),
        ("result.json", "files/notes.txt"),
    ],
)
def test_what_an_app_exports_beside_the_messages_is_left_out(read, tmp_path, name, extra):
    content = pretty(layouts.telegram([("A", "hi")])) if name == "result.json" else lines([ASK])
    files = {f"chat/{name}": content, f"chat/{extra}": "\0", "__MACOSX/a.txt": "\0"}
    (chat,) = read("a.zip", zipped(files))
    ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    assert list(formats.read(tmp_path / "chat")) == [chat]


def test_other_files_are_not_left_out_for_their_names(read):
    names = "result.json", "chats/a.log", "old/conversations.json", "old/user.txt"
    assert len(read("a.zip", zipped(dict.fromkeys(names, lines([ASK]))))) == 4


def test_what_cannot_be_read_is_named(read, monkeypatch):
    with pytest.raises(FormatError, match="web page; export the chat as JSON"):
        read("messages.html", "<!DOCTYPE html>\n<html>")
    with pytest.raises(FormatError, match="a.zip: the zip archive is damaged"):
        read("a.zip", zipped({"a.txt": "A: hi"})[:-9])
    with pytest.warns(SdpWarning, match="cues whose times can't be read were left out: 1"):
        read("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHi\n\n1 --> 2\nHo\n")
    monkeypatch.setattr(archives, "MAX_BYTES", 1_000_000)
    with pytest.raises(FormatError, match="unpacks to 2 MB, and the limit is 1 MB"):
        read("a.zip", zipped({"a.txt": "a" * 2_000_000}))
