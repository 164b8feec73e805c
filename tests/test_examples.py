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
