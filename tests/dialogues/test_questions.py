import pytest

from spacy_sdp import make_dialogue, set_tree
from spacy_sdp.dialogues.questions import is_question
from tests.query.helpers import EN, ZH

QUESTIONS = """
who has the key | hey, does anyone know the wifi password | @bob can u resend it | How do I reset it
my wifi is down how do i fix it | what time is lunch | any idea why it hangs | anyone got wood
is the office open today | ok so whats the plan | bob: did it work | I wonder if it ships today
Thanks. Isn’t there a faster way | wheat for clay? | seen https://a.io/b? | really?! | 2 pm ?
what does `a ? b : c` mean | 在吗 | 什么时候发货 | 可以退货不 | 能不能便宜点 | 我的快递呢 | 发货了没
请问运费 | 还没到怎么办 | 多少钱 | 你是要红的还是蓝的 | 不扣运费是吧 | 还没发货？ | 几点下班
"""
STATEMENTS = """
what a day | when i get home i'll call | i know where it is | what i need is a nap | will do
do it now | have a look | so do i | did that already | anyone can join | how nice | who cares
it broke, which is why i left | see https://a.io/b?c=1 | try example.com/find?q=x | run `echo $?`
x = a ? b : c | use user?.name | WHERE id = ? | it says "Are you sure?" and hangs | > who has it?
没什么问题 | 我不知道在哪 | 什么都可以 | 还没到呢 | 好的呢 | 过几天就到
如果有什么问题请联系我们 | 有什么问题，随时找我 | 我帮您查一下什么时候到 | 还是算了吧 | 天哪
他动不动就生气 | 这么贵 | 我呢，先走了
"""


def split(examples):
    return [each for line in examples.strip().splitlines() for each in line.split(" | ")]


def asks(text, edges=()):
    doc = make_dialogue(EN if text.isascii() else ZH, [("ann", text)])
    set_tree(doc, edges)
    return bool(doc._.dialogue_tree.unanswered())


def test_questions_are_known_with_or_without_a_mark():
    assert [text for text in split(QUESTIONS) if not asks(text)] == []


def test_the_text_alone_tells_the_same():
    assert [text for text in split(QUESTIONS) if not is_question(text)] == []
    assert [text for text in split(STATEMENTS) if is_question(text)] == []


def test_question_words_and_marks_that_ask_nothing():
    assert [text for text in split(STATEMENTS) if asks(text)] == []


@pytest.mark.parametrize(
    ("text", "edges", "expected"),
    [
        ("is bob coming", [(2, 0, "aux"), (2, 1, "nsubj")], True),
        ("is coming soon", [(1, 0, "aux"), (1, 2, "advmod")], False),
        ("what bob said helps", [(2, 0, "obj"), (2, 1, "nsubj"), (3, 2, "csubj")], False),
    ],
)
def test_syntax_decides_what_words_cannot(text, edges, expected):
    assert asks(text, edges) is expected
