"""Writes chats as each app does. A chat is a list of (speaker, text)."""

import csv
import io
import json
from datetime import datetime, timedelta

import openpyxl

START = datetime(2024, 3, 14, 11, 58)


def timed(chat):
    return [(n, START + timedelta(minutes=n), *turn) for n, turn in enumerate(chat)]


def whatsapp(stamp):
    return lambda chat: "".join(f"{stamp(t)} {who}: {text}\n" for _, t, who, text in timed(chat))


def half(time, morning="AM", afternoon="PM"):
    return afternoon if time.hour >= 12 else morning


def qq(chats):
    rule, lines = "=" * 64, ["消息记录（此消息记录为文本格式，不支持重新导入）", ""]
    for number, chat in enumerate(chats):
        lines += [rule, "消息分组:好友", rule, f"消息对象:{number}", rule, ""]
        ids = {who: 20000 + n for n, (who, _) in enumerate(chat)}
        lines += [f"{t} {who}({ids[who]})\n{text}\n" for _, t, who, text in timed(chat)]
    return "\n".join(lines)


def cues(chat, mark):
    return [(f"00:00:{n:02}{mark}000 --> 00:00:{n:02}{mark}900", *t) for n, t in enumerate(chat)]


def slack(chat):
    return [
        {"type": "message", "user": f"U{who}", "ts": f"{1710417480 + n}.000100", "text": text}
        | {"user_profile": {"display_name": who}}
        for n, (who, text) in enumerate(chat)
    ]


def telegram(chat):
    messages = [
        {"id": n, "type": "message", "date": t.isoformat(), "from": who, "from_id": f"user{who}"}
        | {"text": [text[:1], {"type": "bold", "text": text[1:]}]}
        for n, t, who, text in timed(chat)
    ]
    return {"name": "Garden", "type": "private_group", "messages": messages}


def discord(chat):
    messages = [
        {"id": str(n), "type": "Default", "timestamp": t.isoformat(), "content": text}
        | {"author": {"id": f"9{who}", "name": "account", "nickname": who}}
        for n, t, who, text in timed(chat)
    ]
    return {"guild": {"id": "1"}, "channel": {"name": "garden"}, "messages": messages}


def rows(chats):
    return [(n, str(t), who, text) for n, c in enumerate(chats) for _, t, who, text in timed(c)]


def table(chats, delimiter):
    text = io.StringIO()
    header = "chat_id", "time", "speaker", "text"
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows(chats)])
    return text.getvalue()


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for sheet in sheets:
        page = book.create_sheet()
        for row in sheet:
            page.append(row)
    book.save(data)
    return data.getvalue()


def pretty(value):
    return json.dumps(value, ensure_ascii=False, indent=1)


def lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


ONE_CHAT = {
    "iphone.txt": whatsapp(lambda t: f"[3/14/24, {t:%I:%M:%S}\u202f{half(t)}]"),
    "iphone-de.txt": whatsapp(lambda t: f"[{t:%d.%m.%y, %H:%M:%S}]"),
    "iphone-zh.txt": whatsapp(lambda t: f"[2024/3/14 {half(t, '上午', '中午')}{t:%I:%M:%S}]"),
    "android.txt": whatsapp(lambda t: f"{t:%d/%m/%Y, %H:%M} -"),
    "android-es.txt": whatsapp(lambda t: f"14/3/24, {t:%I:%M} {half(t, 'a.', 'p.')}\xa0m. -"),
    "android-id.txt": whatsapp(lambda t: f"{t:%d/%m/%Y %H.%M} -"),
    "android-ko.txt": whatsapp(lambda t: f"2024. 3. 14. {half(t, '오전', '오후')} {t:%I:%M} -"),
    "wechat.txt": lambda chat: "".join(f"{who}:\n{text}\n\n" for who, text in chat),
    "wechat-times.txt": lambda chat: "".join(
        f"{who}\n2024年03月14日 {t:%H:%M}\n{text}\n\n" for _, t, who, text in timed(chat)
    ),
    "teams.vtt": lambda chat: (
        "WEBVTT\n\nNOTE by the host\n\n"
        + "".join(f"a/1-0\n{t}\n<v {who}>{text}</v>\n\n" for t, who, text in cues(chat, "."))
    ),
    "zoom.vtt": lambda chat: (
        "WEBVTT\n\n" + "".join(f"1\n{t}\n{who}: {text}\n\n" for t, who, text in cues(chat, "."))
    ),
    "film.srt": lambda chat: "".join(
        f"1\n{t}\n<i>{who}：{text}</i>\n\n" for t, who, text in cues(chat, ",")
    ),
    "2024-03-14.json": lambda chat: pretty(slack(chat)),
    "result.json": lambda chat: pretty(telegram(chat)),
    "discord.json": lambda chat: pretty(discord(chat)),
}
SEVERAL_CHATS = {
    "qq.txt": qq,
    "account.json": lambda chats: pretty({"about": "", "chats": {"list": [*map(telegram, chats)]}}),
    "sharegpt.jsonl": lambda chats: lines(
        {"conversations": [{"from": who, "value": text} for who, text in chat]} for chat in chats
    ),
    "blocks.json": lambda chats: pretty(
        [[{"role": w, "content": [{"type": "text", "text": t}]} for w, t in c] for c in chats]
    ),
    "utterances.jsonl": lambda chats: lines(
        {"id": f"u{n}", "conversation_id": f"c{chat}", "speaker": who, "text": text}
        for n, (chat, _, who, text) in enumerate(rows(chats))
    ),
    "commas.csv": lambda chats: table(chats, ","),
    "semicolons.csv": lambda chats: table(chats, ";"),
    "book.xlsx": lambda chats: workbook(
        [["Export"], ["会话ID", "时间", "角色", "内容"], *rows(chats)]
    ),
}
