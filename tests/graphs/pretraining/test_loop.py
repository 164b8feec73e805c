from itertools import islice

import pytest
import spacy
import srsly
import torch

from spacy_sdp import SdpError, SdpWarning
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.ml.shim import get_shim
from tests.graphs.pretraining.helpers import make_config, parser_settings
from tests.helpers import CNN, TINY, bilstm, run, tiny_examples

pytestmark = pytest.mark.filterwarnings("ignore:Pre-training on the")


def initialized(pretrained, transfer, **model):
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("semantic_parser", config=parser_settings(**model))
    settings = {"pretrained": str(pretrained), "transfer": transfer}
    nlp.config["initialize"]["components"]["semantic_parser"] = settings
    nlp.initialize(lambda: tiny_examples(nlp, keep=["TAG", "DEP"]))
    return parser.model


@pytest.fixture(scope="module")
def finished(shards, tmp_path_factory):
    pretraining, output = Pretraining(make_config(typed_edges=True)), tmp_path_factory.mktemp("run")
    with pytest.warns(SdpWarning, match="4 of 5 sentences"):
        list(pretraining.run(shards, output))
    return pretraining.model, output


@pytest.mark.parametrize(
    ("objective", "model"),
    [
        *(({}, {"gnn": gnn}) for gnn in ("gcn", "gat", "sage", "ggnn")),
        ({"level": "word", "in_batch": True, "negatives": ["one_edge"]}, {"typed_edges": True}),
        ({}, {"gnn_graph": "predicted"}),
    ],
)
def test_the_loss_falls(shards, tmp_path, objective, model):
    optimizer = {"@optimizers": "Adam.v1", "learn_rate": 0.01}
    settings = {"epochs": 25, "batch_words": 500, "checkpoint_steps": 50, "optimizer": optimizer}
    config = make_config(settings | objective, gnn_dropout=0.0, **model)
    first, *_, last = Pretraining(config).run(shards, tmp_path)
    assert last.loss < 0.85 * first.loss


@pytest.mark.parametrize("tok2vec", [bilstm(), CNN])
def test_a_resumed_run_equals_an_unbroken_one(shards, tmp_path, tok2vec):
    def steps(folder):
        return Pretraining(make_config(tok2vec=tok2vec)).run(shards, tmp_path / folder)

    whole = list(steps("whole"))
    assert list(islice(steps("broken"), 3)) == whole[:3]
    assert list(steps("broken")) == whole[2:]
    assert list(steps("broken")) == []
    with pytest.raises(SdpError, match="other settings"):
        list(Pretraining(make_config(gnn="gcn")).run(shards, tmp_path / "broken"))


@pytest.mark.parametrize("transfer", ["gnn", "encoder"])
def test_the_weights_load_from_the_config(finished, transfer):
    source, output = finished
    model = initialized(output, transfer, typed_edges=True)
    states = (get_shim(each).module.gnn.state_dict() for each in (source, model))
    torch.testing.assert_close(*states)
    assert model.attrs["relations"].rows == source.attrs["relations"].rows != {}
    encoders = {each.get_ref("tok2vec").to_bytes() for each in (source, model)}
    assert len(encoders) == (1 if transfer == "encoder" else 2)


@pytest.mark.parametrize(
    ("model", "difference"),
    [
        ({"gnn": "gat"}, "typed ggnn of width 12 and depth 2 there and typed gat"),
        ({"gnn_width": 6}, "gnn.project.weight is 12×32 there and 6×32 here"),
        ({"gnn": None, "typed_edges": False}, "the GNN is .* there and absent here"),
        ({"tok2vec": bilstm(["LOWER", "SHAPE"])}, "LOWER TAG there and word_embed LOWER SHAPE"),
    ],
)
def test_weights_that_do_not_fit(finished, model, difference):
    with pytest.raises(SdpError, match=difference):
        initialized(finished[1], "encoder", **{"typed_edges": True} | model)


def test_missing_damaged_and_newer_weights(finished, tmp_path):
    saved = (finished[1] / "weights.bin").read_bytes()
    newer = srsly.msgpack_dumps(srsly.msgpack_loads(saved) | {"format_version": 2})
    for content, cause in [(None, "no pre-trained"), (saved[:99], "damaged"), (newer, "newer")]:
        if content:
            (tmp_path / "weights.bin").write_bytes(content)
        with pytest.raises(SdpError, match=cause):
            initialized(tmp_path, "gnn")


def test_the_command_takes_raw_text_in_a_language_without_wordnet(syntax, tmp_path):
    make_config({"synonyms": True}).to_disk(config := tmp_path / "config.cfg")
    (text := tmp_path / "text.txt").write_text("The dog  chased a cat.\n\nDavid Bowie sang loudly.")
    arguments = [config, text, tmp_path / "out", "--syntax", syntax, "--nlp.lang", "de"]
    assert "Step 2 of 2" in run("pretrain", *arguments).stderr
    result = run("pretrain", *arguments, "--contrastive.epochs", 4)
    assert "Step 4 of 4" in result.stderr and "Step 2" not in result.stderr
    initialized(result.stdout.strip(), "encoder")
    text.write_text("Other text.")
    assert "holds a run on other text" in run("pretrain", *arguments).stderr


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (__file__, [], "name a pipeline to parse it with --syntax"),
        (__file__, ["--syntax", "en_dm"], "has no syntax tree"),
        (TINY, ["--components.semantic_parser.model.gnn", "null"], "needs a GNN"),
        (TINY, ["--contrastive.level", "letter"], "level: Input should be 'sentence' or 'word'"),
        (TINY, ["--contrastive.epoch", "1"], "epoch: Extra inputs"),
        (TINY, ["--contrastive.max_length", "3"], "None of the 5 sentences"),
    ],
)
def test_what_the_command_refuses(tmp_path, source, options, message):
    make_config().to_disk(config := tmp_path / "config.cfg")
    result = run("pretrain", config, source, tmp_path / "out", *options)
    assert result.exit_code == 1 and message in result.stderr
