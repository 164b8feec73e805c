from benchmarks.scaling import parse_chats
from tests.dialogues.helpers import CHATS


def test_the_trees_of_a_corpus_of_chats_are_counted(capsys):
    parse_chats(CHATS)
    assert capsys.readouterr().out.startswith("2 whole trees of 2 dialogues")
