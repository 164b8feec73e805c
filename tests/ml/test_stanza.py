import os
import pickle

import pytest
import spacy
import srsly
import torch

from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.ml.stanza import trusting_pickles
from spacy_sdp.training.syntax import add_syntax, load_syntax
from tests.graphs.pretraining.helpers import make_config
from tests.helpers import TINY, numbered, run

pytest.importorskip("spacy_stanza")


@pytest.fixture(scope="module")
def stanza_folder(tmp_path_factory):
    """A tokenizer, a tagger and a parser from Stanza's own trainers, laid out like a download."""
    from stanza.models import parser, tagger, tokenizer
    from stanza.utils.datasets import prepare_tokenizer_data

    folder = tmp_path_factory.mktemp("stanza")
    sentences = list(formats.read(TINY))
    for word in (word for sentence in sentences for word in sentence.words):
        word.pos = "X"
    formats.write(sentences * 4, gold := folder / "gold.conllu")
    (text := folder / "gold.txt").write_text(
        "\n\n".join(each.text for each in sentences * 4) + "\n\n"
    )
    labels, words = folder / "labels", folder / "mwt.json"
    prepare_tokenizer_data.main(list(map(str, [text, gold, "-o", labels, "-m", words])))

    def train(trainer, name, **options):
        options |= {"lang": "en", "shorthand": "en_tiny", "hidden_dim": 16}
        options |= {"save_dir": folder / "en" / name, "save_name": "tiny.pt"}
        trainer.main(
            [f"--{key}" + f"={value}" * (value is not True) for key, value in options.items()]
        )

    files = {"train_file": gold, "eval_file": gold, "output_file": folder / "out.conllu"}
    short = files | {"max_steps": 2, "eval_interval": 1, "no_pretrain": True, "no_char": True}
    with trusting_pickles():
        train(
            tokenizer,
            "tokenize",
            **{"txt_file": text, "label_file": labels, "mwt_json_file": words},
            **{"dev_txt_file": text, "dev_label_file": labels, "dev_conll_gold": gold},
            **{"conll_file": folder / "out.conllu", "steps": 100, "eval_steps": 100, "lr0": 0.02},
            max_seqlen=30,
        )
        train(tagger, "pos", **short)
        train(parser, "depparse", gold_file=gold, **short)
    processors = dict.fromkeys(["tokenize", "pos", "depparse"], "tiny") | {"lemma": "identity"}
    resources = {name: {package: {}} for name, package in processors.items()}
    resources |= {"default_processors": processors, "default_dependencies": {}}
    resources |= {"packages": {"default": processors}}
    srsly.write_json(folder / "resources.json", {"en": resources})
    return folder


def test_stanza_parses_raw_text_for_pretraining(stanza_folder, tmp_path):
    make_config().to_disk(config := tmp_path / "config.cfg")
    (text := tmp_path / "text.txt").write_text("The dog chased a cat.\nDavid Bowie sang loudly.\n")
    result = run(
        "pretrain", config, text, tmp_path / "out", "--syntax", f"stanza:en:{stanza_folder}"
    )
    assert result.exit_code == 0, result.stderr
    first, *_ = formats.read_docs(tmp_path / "out/sentences/00000.spacy", spacy.blank("en").vocab)
    assert first[1].text == "dog" and all(token.dep_ and token.tag_ for token in first)


def test_stanza_keeps_gold_words_and_loads_again_with_pickles_still_refused(
    stanza_folder, tmp_path
):
    load_syntax(f"stanza:en:{stanza_folder}").to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    gold = list(formats.read_docs(TINY, nlp.vocab))
    parsed = list(add_syntax(nlp, (doc.copy() for doc in gold)))
    assert [(d.text, numbered(d)) for d in parsed] == [(d.text, numbered(d)) for d in gold]
    assert {token.pos_ for doc in parsed for token in doc} == {"X"}
    torch.save(os.stat_result(range(10)), tmp_path / "object.pt")
    with pytest.raises(pickle.UnpicklingError):
        torch.load(tmp_path / "object.pt")


def test_missing_models(tmp_path):
    with pytest.raises(SdpError, match="stanza.download"):
        load_syntax(f"stanza:en:{tmp_path}")
