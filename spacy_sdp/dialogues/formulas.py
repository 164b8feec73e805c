"""Set phrases of English and Chinese chat, which say nothing of the matter. Text is in lower case.

Each test of a whole turn is for short ones only, so it takes a bounded time.
"""

import re

_HELLO = r"hi|hey|hello|[你您]好|哈喽"
_GREETING = rf"{_HELLO}|sorry|thanks|ok|okay|hm+|oh|well|so|亲|不好意思|抱歉|嗯+|哦+|那"
_HAIL = (
    r"any ?(?:one|body|1)(?: here| there| around)?|(?:are )?(?:you|u) (?:still )?(?:there|here)"
    r"|still there|ping|guys|在不在|[你您]?还?在[吗么不嘛]|有人在?[吗么]|人呢"
)
_NUDGE = (
    rf"{_HAIL}|any (?:ideas?|news|updates?|thoughts)|bump|please|pls"
    r"|有人知道吗|有(?:结果|消息|进展)了?[吗么没]"
)
_LAUGH = r"lol|lmao|(?:ha)+h?|he(?:he)+|哈+|呵+"
_ECHO = (
    r"(?:same|good) question|following|(?:i was |i'?m )?wondering (?:that|the same)(?: too)?"
    r"|(?:i'?d |(?:i )?would )(?:also )?(?:like|love) to know(?: too)?|同问|我?也想知道"
)
_REACTION = (
    rf"{_LAUGH}|{_ECHO}|wow|ugh|oops|\+1|same(?: here| problem| issue)?|me too"
    r"|no (?:idea|clue)|(?:i )?(?:don'?t know|dunno)|idk|(?:i'?m )?not sure"
    r"|(?:one|just a) (?:second|minute|min)|please|我?也?不(?:知道|清楚|太清楚)|[啊呀哦呢诶]"
    r"|请?您?稍后|我?[查看问]一?下"
)

# "One minute" may tell how long, and 给你看 may show something, so neither is here.
_HOLD = (
    r"(?:one|just a) (?:moment|sec)|(?:give (?:me|us)|wait) (?:a|one) (?:moment|sec|second|minute)"
    r"|(?:hold|hang) on|bear with (?:me|us)|please (?:wait|hold)"
    r"|(?:(?:let me|lemme|(?:i|we)(?:'ll| will)) (?:just )?"
    r"(?:check|look|find out|(?:have|take) a look)|let me see"
    r"|(?:(?:i'?m|i am|we'?re|we are) )?(?:still )?(?:checking|looking into))"
    r"(?: into| on| at)?(?: that| this| it)?(?: up)?(?: for you)?(?: right)?(?: now)?"
    r"|(?:i|we|someone|an agent)(?:'ll| will) (?:get back to|be (?:right )?with) you"
    r"(?: shortly| soon)?|thank(?:s| you) for your (?:message|patience)"
    r"|thank(?:s| you) for (?:reaching out|getting in touch|contacting \w+)"
    r"|(?:i'?m )?(?:so )?sorry (?:to hear that|for the (?:wait|delay))"
    r"|稍[等候]|稍微等待?|耐心等待?"
    r"|(?:[帮为给][您你亲]|正在)(?:查询|查看|核实|确认|查|看看|问问|[看问](?=一?下))"
    r"|我(?:看看|查查|问问|(?:查询|核实|确认|[查看问])(?=一?下))"
    r"|咨询的?人数?比?较多|很高兴为[您你]服务"
)
_AROUND_HOLD = (
    r"(?:hi|hey|hello) (?!yes|no)\w+(?=[,!])|please|thank you|and"
    r"|[你您]好|好的|在的|这边|小妹|妹[子纸]|亲爱[的哒滴]|还?请|麻烦|马上|这就|现在"
    r"|正在|[当目]前|处理|谅解|谢谢|一?下|一会儿?|片刻|[我您你先中哦哈呢啊呀哟]"
)
OFFER = re.compile(  # of help, with its question mark
    r"(?:\b(?:how (?:else )?(?:can|may) (?:i|we) (?:help|assist)"
    r"|what (?:else )?can (?:i|we) (?:do for|help)"
    r"|(?:is there )?anything (?:else )?(?:that )?(?:i|we) can (?:help|assist|do for)"
    r"|(?:can|may) (?:i|we) (?:help|assist)(?: you)? with anything else)"
    r"(?: you)?(?: with)?(?: today)?(?! ?\w)"
    r"|(?:请问[，,]?)?(?:[您你亲看还]|这[边面]|是否?){0,5}有(?:没有)?(?:什么|啥|其[他它]|别的)"
    r"(?:\w{0,12}(?:帮[助到]?[您你]|为[您你](?:效劳|服务)|需要\w{0,3}帮[助忙])\w{0,10}"
    r"|(?<=还有其[他它])的?问题[吗么]))[?？]*"
)


def _only(phrases: str, length: int = 80) -> re.Pattern[str]:
    """Matches a short text of nothing but those phrases, greetings, mentions and marks."""
    part = rf"(?:{phrases}|{_GREETING}|@\w+)(?![a-z])|\W"
    return re.compile(rf"(?!.{{{length}}})(?:{part})*+", re.S)


ONLY_GREETINGS, ONLY_HAILS, ONLY_NUDGES = map(_only, (_GREETING, _HAIL, _NUDGE))
ONLY_REACTIONS = _only(f"{_HOLD}|{_REACTION}")
_HOLDS = re.compile(f"{_HOLD}|{OFFER.pattern}")
_ONLY_HOLDS = _only(f"{_HOLDS.pattern}|{_AROUND_HOLD}", 200)
# Beside these, even "ok" or 👍 would be an answer.
_ONLY_ASIDES = re.compile(
    rf"(?!.{{80}})(?:(?:{_HELLO}|{_LAUGH}|{_ECHO}|@\w+)(?![a-z])|[😂🤣👀🤔\s,.!~，。！～])*+", re.S
)


def is_stalling(text: str) -> bool:
    """Whether a turn can answer no question: it puts it off, echoes it, greets or laughs."""
    return bool(
        _ONLY_ASIDES.fullmatch(text) or (_ONLY_HOLDS.fullmatch(text) and _HOLDS.search(text))
    )
