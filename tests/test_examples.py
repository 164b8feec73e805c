from tests.helpers import ROOT, run_python


def test_facts_from_news(tmp_path):
    news = tmp_path / "news.txt"
    news.write_text("The bank was bought by a rival. The board did not approve the deal.\n")
    assert run_python("examples/news_facts.py", news, cwd=ROOT).splitlines() == [
        "a rival | bought | The bank",
        "The board | NOT approve | the deal",
    ]


def test_an_faq_from_chats():
    faq = run_python("-X", "utf8", "examples/chat_faq.py", "docs/chat.txt", "客户", cwd=ROOT)
    assert "Q: 如果不合适，可以退货吗？\nA: 可以的，七天内都能申请\n" in faq


def test_a_folder_of_articles_becomes_a_table_and_a_picture(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("The bank bought a rival. It may sell the rival.\n")
    (tmp_path / "in" / "b.txt").write_text("The bank paid $5 million.\n")
    output = run_python("examples/who_did_what.py", tmp_path / "in", tmp_path, cwd=ROOT)
    assert "Wrote 2 facts" in output and "<td>bought</td>" in (tmp_path / "facts.html").read_text()
    assert (tmp_path / "who_did_what.png").read_bytes().startswith(b"\x89PNG")
