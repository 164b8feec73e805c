"""Print the commonest questions, with answers: python examples/chat_faq.py docs/chat.txt 客户"""

import sys
from collections import defaultdict

import spacy_sdp
from spacy_sdp.dialogues import formats

path, customer = sys.argv[1:]
nlp = spacy_sdp.load("zh_dialogue")
chats = ([(turn.speaker, turn.text) for turn in chat.turns] for chat in formats.read(path))
answers = defaultdict(list)
for doc in nlp.pipe(spacy_sdp.make_dialogue(nlp, turns) for turns in chats):
    for pair in doc._.dialogue_tree.qa_pairs() if doc._.dialogue_tree else []:
        if pair.question_speaker == customer:
            answers[pair.question.text].append((pair.score, " ".join(pair.answer.text.split())))
for question in sorted(answers, key=lambda question: -len(answers[question]))[:20]:
    print(f"Q: {question}\nA: {max(answers[question])[1]}\n")
