"""The trainable segmenters and detector, and the encoders of the dialogue components."""

import pytest
import spacy
from spacy.training import Example
from spacy.training.initialize import init_nlp

from spacy_sdp import SdpError
from spacy_sdp.dialogues import formats
from tests.dialogues.helpers import CHATS, add_parser, chat, chat_examples, texts
from tests.helpers import CNN, ROOT, bilstm, save_bert, train

LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    chars = {char for dialogue in formats.read(CHATS) for char in "".join(dialogue.words)}
    return save_bert(tmp_path_factory.mktemp("bert"), {*chars, ",", "无"}, "BertForMaskedLM")


def add_segmenter(nlp, tok2vec, architecture="BoundaryTagger"):
    model = {"@architectures": f"spacy_sdp.{architecture}.v1", "tok2vec": tok2vec}
    nlp.add_pipe("edu_segmenter", config={"model": model})


def reloaded(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


@pytest.mark.parametrize("encoder", ["cnn", "listener", "transformer"])
def test_the_segmenter_and_the_parser_learn_with_any_encoder(encoder, request, tmp_path):
    nlp = spacy.blank("zh")
    tok2vec = {"cnn": CNN, "listener": LISTENER}.get(encoder) or {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "pooling": {"@layers": "reduce_mean.v1"},
        **request.getfixturevalue("bert"),
    }
    if encoder == "listener":
        nlp.add_pipe("tok2vec", config={"model": bilstm()})
    add_segmenter(nlp, tok2vec)
    add_parser(nlp, tok2vec, keep_edus=True)
    train(nlp, chat_examples(nlp), 150)
    nlp = reloaded(nlp, tmp_path)
    scores = nlp.evaluate(chat_examples(nlp))
    assert scores["edu_f"] == 1
    assert min(scores["inner_las"], scores["inter_las"]) > 0.8
    if encoder == "listener":
        with nlp.select_pipes(disable="tok2vec"), pytest.raises(SdpError, match="listens to"):
            nlp("好")
        for name in ("edu_segmenter", "dialogue_parser"):
            nlp.replace_listeners("tok2vec", name, ["model.tok2vec"])
        nlp.remove_pipe("tok2vec")
        alone = reloaded(nlp, tmp_path / "alone")
        # Inline, the encoder no longer sees the other turns, so a few arcs may change.
        assert alone.evaluate(chat_examples(alone))["inner_las"] > 0.8


@pytest.mark.parametrize("model", ["BoundaryTagger", "BoundaryLSTM"])
def test_a_trained_segmenter_takes_empty_and_long_input(model):
    nlp = spacy.blank("zh")
    add_segmenter(nlp, bilstm(), model)
    train(nlp, chat_examples(nlp), 5)
    inputs = ["", " ", "好\n\n好的", "还没到，" * 1000]
    together = [texts(doc._.edus or []) for doc in nlp.pipe(inputs)]
    assert together == [texts(nlp(text)._.edus or []) for text in inputs]
    assert ["".join(edus) for edus in together] == ["", "", "好好的", inputs[-1]]


def test_the_trainable_segmenter_needs_training_and_gold():
    nlp = spacy.blank("zh")
    add_segmenter(nlp, CNN)
    with pytest.raises(SdpError, match="untrained"):
        nlp("好")
    with pytest.raises(SdpError, match="no example has EDUs"):
        nlp.initialize(lambda: [Example(chat(nlp, "好"), chat(nlp, "好"))])


def test_the_masked_lm_learns_a_signal_that_is_left_unsaid(bert, tmp_path):
    nlp = spacy.blank("zh")
    nlp.add_pipe("edu_segmenter")
    model = {"@architectures": "spacy_sdp.PromptedMaskedLM.v1", "name": bert["name"]}
    lexicon = {"cond": ["如果"], "qst-ans": ["吗"]}
    nlp.add_pipe("signal_detector", config={"model": model, "lexicon": lexicon})
    with pytest.raises(SdpError, match="untrained"):
        nlp("好")
    unlabelled = ["如果 着急 着急", "订单 到 吗", "好 的"] * 4
    examples = [Example(chat(nlp, *unlabelled), chat(nlp, *unlabelled))]
    train(nlp, examples, 150, rate=0.005, annotates=["edu_segmenter"])
    nlp = reloaded(nlp, tmp_path)
    edus = nlp(chat(nlp, "着急 着急", "订单 到", "好 的", "好 " * 600))._.edus
    assert [edu._.signal for edu in edus[:3]] == ["cond", "qst-ans", "elbr"]
    assert sum(edus[3]._.signal_scores.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "prompt"),
    [
        ({}, "the word that signals the discourse relation is :"),
        ({"prompt": "signal :", "none_word": "nothing"}, "signal :"),
    ],
)
def test_the_masked_lm_asks_in_english_or_as_it_is_told(settings, prompt, tmp_path):
    words = {*prompt.split(), "if", "dry", settings.get("none_word", "none")}
    name = save_bert(tmp_path, words, "BertForMaskedLM")["name"]
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter")
    model = {"@architectures": "spacy_sdp.PromptedMaskedLM.v1", "name": name, "n_masks": 1}
    config = {"model": model | settings, "lexicon": {"cond": ["if"]}}
    detector = nlp.add_pipe("signal_detector", config=config)
    detector.initialize(list)
    (shim,), asked = detector.model.shims, []
    shim.module.register_forward_pre_hook(
        lambda _, __, inputs: asked.extend(inputs["input_ids"].tolist()), with_kwargs=True
    )
    nlp("if dry")
    pieces = shim.tokenizer.convert_ids_to_tokens(asked[0])
    assert " ".join(pieces) == f"[CLS] {prompt} [MASK] [SEP] if dry [SEP]"


def test_the_word_segmenter_learns_words_and_keeps_the_text(tmp_path):
    paths = {"paths.train": str(CHATS), "paths.dev": str(CHATS)}
    config = spacy.util.load_config(ROOT / "configs/dialogue/words.cfg", overrides=paths)
    tagger = init_nlp(config)
    train(tagger, chat_examples(tagger, tokens="characters"), 40, rate=0.005, initialize=False)
    tagger.to_disk(tmp_path / "tagger")
    model = config["components"]["senter"]["model"]
    tokenizer = {"@tokenizers": "spacy_sdp.WordSegmenter.v1", "model": model}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    with pytest.raises(SdpError, match="untrained"):
        nlp("好")
    nlp.tokenizer.initialize(source=tmp_path / "tagger")
    nlp = reloaded(nlp, tmp_path / "saved")
    assert texts(nlp("如果着急，可以取消\n请修改地址")) == [
        *("如果", "着急", "，", "可以", "取消", "\n", "请", "修改", "地址")
    ]
    for text in ("", " ", "\u3000订 单  iPad Pro\r\n\n3.5👍🏽 "):
        assert nlp(text).text == text
    assert texts(nlp("订 单")) == ["订", "单"]
