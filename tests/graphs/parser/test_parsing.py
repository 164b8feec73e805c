import os
import pickle
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

import spacy_sdp
from spacy_sdp import SdpError, SdpWarning
from tests.helpers import named, numbered, run_python, trained

SHORT = "The dog barked."
LONG = (
    "When the old ferry finally left the harbour, "
    + "the gulls circled above it and " * 8
    + "we waved."
)


def test_an_untrained_parser_says_what_to_do():
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_parser")
    with pytest.raises(SdpError, match=r'source=spacy_sdp.load\("en_dm"\)'):
        nlp("Hi there.")


def test_an_untrained_parser_saves_and_loads(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_parser", config={"graph_key": "psd"})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("semantic_parser").graph_key == "psd"


def test_a_batch_gives_what_each_text_gives_alone(en_dm):
    texts = ["Hi there.", "", " ", SHORT, LONG, "How are you?", "\n\n", ""]
    assert list(map(numbered, en_dm.pipe(texts))) == [numbered(en_dm(text)) for text in texts]


def test_edges_stay_in_their_sentence(en_dm):
    doc = en_dm(f"{SHORT} {LONG}")
    assert [numbered(s.as_doc(copy_user_data=True)) for s in doc.sents] == [
        numbered(en_dm(SHORT)),
        numbered(en_dm(LONG)),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'There  are\n two\tdogs. She said, "I can\'t stay." We left.',
        '\n There are two\ndogs. She said,\r\n"I can\'t\nstay."\nWe left.\n',
        'There\u3000are\u00a0two dogs.\u00a0She said, "I can\'t stay." We left.',
        "There are two dogs. She said, “I can’t stay.” We left.",
    ],
)
def test_layout_and_typography_change_nothing(en_dm, text):
    doc = en_dm(text)
    assert doc.text == text
    assert numbered(doc) == numbered(
        en_dm('There are two dogs. She said, "I can\'t stay." We left.')
    )


def test_a_blank_line_ends_a_heading(en_dm):
    doc = en_dm("Local news\n\nPrices rose sharply.")
    assert [sentence.text.strip() for sentence in doc.sents] == [
        "Local news",
        "Prices rose sharply.",
    ]


def test_given_words_and_sentences_are_kept(en_dm):
    words = ["New York", "slept", ".", "Dogs", "barked", "cats", "ran"]
    starts = [True, False, False, False, False, True, False]
    doc = en_dm(Doc(en_dm.vocab, words=words, sent_starts=starts))
    assert [[token.text for token in sentence] for sentence in doc.sents] == [words[:5], words[5:]]
    assert len(doc._.semantic_graph.tops) == 2


def test_a_very_long_sentence_is_parsed_in_windows(en_dm):
    words = ["the", "dog", "barked", "and"] * 300
    with pytest.warns(SdpWarning, match="windows"):
        doc = en_dm(Doc(en_dm.vocab, words=words, sent_starts=[True] + [False] * 1199))
    assert doc[-3]._.semantic_heads


def test_merging_entities_afterwards(en_dm):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_parser", source=en_dm)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "David Bowie"}])
    nlp.add_pipe("merge_entities")
    assert named(nlp("David Bowie sang.")._.semantic_graph) == {"sang ARG1 David Bowie", "top sang"}


def test_settings_change_without_training_and_are_saved(tmp_path):
    nlp = spacy_sdp.load("en_dm")
    edges = nlp(LONG)._.semantic_graph.edges
    assert all(0.4 <= edge.score <= 1 for edge in edges)
    parser = nlp.get_pipe("semantic_parser")
    parser.threshold, parser.graph_key = 0.99, "sure"
    nlp.to_disk(tmp_path / "here")
    sure = spacy.load(shutil.move(tmp_path / "here", tmp_path / "there"))(LONG)._.semantic_graphs
    assert 0 < len(sure["sure"].edges) < len(edges)
    assert all(edge.score >= 0.99 for edge in sure["sure"].edges)


def test_graph_decoding_keeps_to_the_labels_that_training_had_once_a_head(tmp_path):
    trained(steps=3, decoding="graph", threshold=0.01).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)

    def most_in_a_slot():
        edges = nlp(LONG)._.semantic_graph.edges
        return max(Counter((edge.head, edge.label) for edge in edges).values())

    assert most_in_a_slot() == 1
    nlp.get_pipe("semantic_parser").decoding = "pairs"
    assert most_in_a_slot() > 1


def test_temperature_changes_the_scores_of_pairs_and_not_their_graph():
    nlp = spacy_sdp.load("en_dm", config={"components.semantic_parser.decoding": "pairs"})
    parser = nlp.get_pipe("semantic_parser")
    parser.threshold, parser.temperature = 0.5, 1
    sure = nlp(LONG)
    parser.temperature = 2
    unsure = nlp(LONG)
    assert numbered(sure) == numbered(unsure)
    assert unsure._.semantic_graph.confidence < sure._.semantic_graph.confidence


def test_a_config_override_wins_over_the_saved_setting():
    nlp = spacy_sdp.load("en_dm", config={"components": {"semantic_parser": {"threshold": 0.9}}})
    parser = nlp.get_pipe("semantic_parser")
    assert (parser.threshold, parser.graph_key) == (0.9, "dm")
    to_default = {"components": {"semantic_parser": {"graph_key": "default"}}}
    assert list(spacy_sdp.load("en_dm", config=to_default)(SHORT)._.semantic_graphs) == ["default"]


def test_a_doc_without_a_language_is_refused(en_dm):
    with pytest.raises(SdpError, match="bare Vocab"):
        en_dm(Doc(Vocab(), words=["Cats", "purr"]))


def test_missing_sentence_boundaries_draw_a_warning(en_dm):
    parser = en_dm.get_pipe("semantic_parser")
    with pytest.warns(SdpWarning, match="without sentence boundaries"):
        parser(en_dm.make_doc("The dog barked. The cat ran."))


def test_leading_whitespace_is_no_sentence(en_dm):
    assert len(list(en_dm(f"\n{SHORT}").sents)) == 1


def test_two_parsers_need_two_keys_and_are_scored_apart(en_dm):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_parser", source=en_dm)
    second = nlp.add_pipe("semantic_parser", "second", source=spacy_sdp.load("en_dm"))
    with pytest.warns(SdpWarning, match="replaces the graph of 'semantic_parser'"):
        nlp(SHORT)
    second.graph_key = "psd"
    scores = nlp.evaluate([Example(nlp.make_doc(SHORT), en_dm(SHORT))])
    assert (scores["sdp_lf"], scores["sdp_dm_lf"], scores["sdp_psd_lf"]) == (1, 1, None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threshold", 2),
        ("threshold", "high"),
        ("graph_key", ""),
        ("max_length", 0),
        ("decoding", "tree"),
        ("temperature", 0),
        ("consistency", -1),
    ],
)
def test_a_bad_setting_is_refused(en_dm, name, value):
    with pytest.raises(SdpError, match=f"{name} must be"):
        setattr(en_dm.get_pipe("semantic_parser"), name, value)


def test_bytes_and_pickle_keep_the_weights_exactly():
    nlp = trained(steps=20)
    parsed = nlp(SHORT)
    assert parsed._.semantic_graph.edges
    for copy in (pickle.loads(pickle.dumps(nlp)), trained(steps=1).from_bytes(nlp.to_bytes())):
        assert copy(SHORT)._.sdp_data == parsed._.sdp_data


@pytest.mark.parametrize(
    ("name", "text"), [("en_dm", LONG), ("zh_dialogue", "我的订单到了吗\n还没到，请您再等一下")]
)
def test_threads_that_share_a_pipeline_get_the_same_parse(name, text):
    nlp = spacy_sdp.load(name)
    with ThreadPoolExecutor(4) as pool:
        parses = [doc._.sdp_data for doc in pool.map(nlp, [text] * 40)]
    assert parses == [nlp(text)._.sdp_data] * 40


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_after_two_threads(method, tmp_path):
    (tmp_path / "run.py").write_text(f"""
import multiprocessing, spacy_sdp, torch
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    torch.set_num_threads(2)
    nlp = spacy_sdp.load("en_dm")
    texts = [{SHORT!r}, {LONG!r}, ""] * 4
    for n_process in (1, 2):
        docs = nlp.pipe(texts, n_process=n_process, batch_size=3)
        graphs = [doc._.semantic_graph for doc in docs]
        print([graph and [edge[:3] for edge in graph.edges] for graph in graphs])
""")
    env = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    one, two = run_python("run.py", cwd=tmp_path, env=env).splitlines()
    assert "(barked, dog, 'ARG1')" in one
    assert one == two


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_dialogues_in_two_processes_after_two_threads(method, tmp_path):
    (tmp_path / "run.py").write_text(
        f"""
import multiprocessing, spacy_sdp, torch
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    torch.set_num_threads(2)
    nlp = spacy_sdp.load("zh_dialogue")
    texts = ["订单到了吗\\n还没到", "好的，谢谢"] * 3
    for n_process in (1, 2):
        docs = nlp.pipe(texts, n_process=n_process, batch_size=2)
        print(ascii([[edge[:3] for edge in doc._.dialogue_tree.edges] for doc in docs]))
""",
        "utf-8",
    )
    env = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    one, two = run_python("run.py", cwd=tmp_path, env=env).splitlines()
    assert "qst-ans" in one
    assert one == two


def test_spacy_alone_finds_the_parser_without_loading_the_gnn_library(tmp_path):
    script = """
import sys, spacy
spacy.blank("en").add_pipe("semantic_parser")
print("torch_geometric" in sys.modules)
"""
    assert run_python("-c", script, cwd=tmp_path).strip() == "False"
