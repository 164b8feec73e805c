"""Print the commonest questions, with answers: python examples/chat_faq.py docs/chat.txt 客户

A third argument names the pipeline, such as en_dialogue.
"""

import sys
from collections import defaultdict

import spacy_sdp
from spacy_sdp.dialogues import dialogue_to_doc, formats

path, customer, *pipeline = sys.argv[1:]
nlp = spacy_sdp.load(*pipeline or ["zh_dialogue"])
answers = defaultdict(list)  # by question: the score and the text of each answer that it got
for doc in nlp.pipe(dialogue_to_doc(nlp, chat.as_text()) for chat in formats.read(path)):
    if tree := doc._.dialogue_tree:
        for pair in tree.qa_pairs():
            if pair.question_speaker == customer:
                answers[pair.question.text].append((pair.score, " ".join(pair.answer.text.split())))
        for question in tree.unanswered():
            if question._.speaker == customer:
                answers[question.text].append((0.0, "(no answer)"))
for question in sorted(answers, key=lambda question: -len(answers[question]))[:20]:
    print(f"Q: {question}\nA: {max(answers[question])[1]}\n")
