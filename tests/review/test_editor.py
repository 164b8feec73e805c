"""The editor's page, in Chromium."""

import json
import random
from dataclasses import replace

import pytest
import spacy

import spacy_sdp
from spacy_sdp import SdpWarning
from spacy_sdp.core.schemes import CDDT, DM
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from spacy_sdp.graphs import Arc, Sentence, Word
from spacy_sdp.graphs.corpus import make_corpus
from spacy_sdp.review.faults import Kind, graph_faults, tree_faults
from spacy_sdp.review.formalism import Formalism
from spacy_sdp.review.items import Item
from spacy_sdp.review.page import write_page
from tests import helpers
from tests.dialogues import helpers as dialogue_helpers
from tests.drawing.test_browser import OVERLAPS, page  # noqa: F401
from tests.review.helpers import arcs, dialogue, graph, items_of, save

GRAPHS = Formalism.of_scheme(DM)
GRAPHS.several_tops = False
TREES = Formalism.of_scheme(CDDT)
DOG = graph("The dog/1:BV|3:ARG2 chased a/0:root cat/2:poss|4:BV", "no")
BIRDS = graph("Birds/2:ARG1 sing/0:root", "no")
CHAT = dialogue(
    "你好/4:elbr ，/1:punc |订单/4:subj 到/0:root 吗/4:adjct",
    "稍等/4:stm-rsp",
    "明天/8:adv 送/6:elbr |谢谢/8:elbr 您/9:obj",
    reviewed="no",
)


class Editor:
    """A page as its user sees it."""

    def __init__(self, tab, folder):
        self.tab, self.folder = tab, folder

    def open(self, formalism, *blocks):
        are_text = isinstance(blocks[0], str)
        items = items_of(save(self.folder, *blocks)) if are_text else blocks
        write_page(items, formalism, self.folder / "my work.html")
        self.tab.goto((self.folder / "my work.html").as_uri())

    def click(self, *words):
        for word in words:
            self.tab.locator(".word").get_by_text(word, exact=True).click()

    def click_label(self, label):
        self.tab.locator(".edge text", has_text=label).first.click()

    def choose(self, label):
        self.tab.locator("li b").get_by_text(label, exact=True).click()

    def button(self, name):
        self.tab.get_by_role("button", name=name).last.click()

    def press(self, keys):
        """A word in quotes is typed, and entered."""
        for key in keys.split():
            if key[0] == "'":
                self.tab.keyboard.type(key.strip("'") + "\n")
            else:
                self.tab.keyboard.press({"<": "ArrowLeft", ">": "ArrowRight"}.get(key, key))

    def save(self, action=None):
        with self.tab.expect_download() as download:
            action() if action else self.press("s")
        assert download.value.suggested_filename == "my work.conllu"
        download.value.save_as(path := self.folder / "saved.conllu")
        return path

    @property
    def status(self):
        return self.tab.inner_text("#status")

    @property
    def offered(self):
        return self.tab.locator("li b").all_inner_texts()


@pytest.fixture
def editor(page, tmp_path):  # noqa: F811
    errors = []
    page.on("pageerror", report := lambda error: errors.append(error))
    page.set_default_timeout(20_000)
    yield Editor(page, tmp_path)
    page.evaluate("localStorage.clear()")
    page.remove_listener("pageerror", report)
    assert not errors


def correct_graph_by_mouse(editor):
    editor.click_label("ARG2")
    editor.choose("ARG1")
    editor.click("chased", "cat")
    assert "second argument" in editor.tab.inner_text("li:has-text('ARG2')")
    editor.choose("ARG2")
    editor.click_label("poss")
    editor.button("Delete")
    editor.click("chased")
    editor.button("Top")
    editor.button("Done")


def correct_graph_by_keys(editor):
    editor.press("End e Delete Home > e e Enter 'arg1' > Enter > > Enter 'ARG2' < < t d")


@pytest.mark.parametrize("correct", [correct_graph_by_mouse, correct_graph_by_keys])
def test_a_graph_is_corrected_kept_saved_and_learned(editor, correct):
    editor.open(GRAPHS, DOG, BIRDS)
    correct(editor)
    editor.tab.reload()
    assert editor.tab.inner_text("#progress") == "1 of 2 done"
    saved = editor.save(lambda: editor.button("Save"))
    assert [item.is_finished for item in items_of(saved)] == [True, False]

    nlp = spacy.blank("en")
    helpers.add_parser(nlp)
    with pytest.warns(SdpWarning, match="left out 1 of 2 sentences"):
        examples = list(make_corpus(saved)(nlp))
    helpers.train(nlp, examples, 50)
    assert helpers.named(nlp("The dog chased a cat")._.semantic_graph) == {
        *("The BV dog", "a BV cat", "chased ARG1 dog", "chased ARG2 cat", "top chased")
    }


def correct_dialogue_by_mouse(editor):
    editor.click("到", "明天")  # the link goes to the turn's root
    editor.choose("qst-ans")
    editor.tab.click("[data-gap='8']")
    editor.tab.click("[data-gap='9']")
    editor.button("Done")
    assert editor.status.startswith("Not done yet: elbr can't be inside an EDU")
    editor.button("Relabel")
    editor.choose("dfsubj")
    editor.click("送", "您")
    editor.choose("elbr")
    editor.button("Done")


def correct_dialogue_by_keys(editor):
    editor.press("> > > Enter ArrowDown ArrowDown Enter 'qst' End < b l 'dfsubj'")
    editor.press("> b < < Enter End Enter 'elbr' d")


@pytest.mark.parametrize("correct", [correct_dialogue_by_mouse, correct_dialogue_by_keys])
def test_a_dialogue_is_corrected_kept_saved_and_learned(editor, correct):
    editor.open(TREES, CHAT)
    correct(editor)
    editor.tab.reload()
    saved = editor.save()

    nlp = rule_pipeline()
    dialogue_helpers.add_parser(nlp)
    examples = dialogue_helpers.chat_examples(nlp, saved)
    assert dialogue_helpers.texts(examples[0].reference._.edus)[-2:] == ["明天送谢谢", "您"]
    helpers.train(nlp, examples, 50, annotates=dialogue_helpers.RULES)
    learned = dialogue_helpers.edges(nlp(examples[0].predicted))
    assert learned[-4:] == ["送 adv 明天", "到 qst-ans 送", "送 dfsubj 谢谢", "送 elbr 您"]


def test_a_graph_stays_within_its_formalism(editor):
    editor.open(GRAPHS, graph("a/0:root b/1:ARG1 c/2:ARG1 d", "no"))
    editor.click("c", "a")
    assert "cycle" in editor.status and not editor.tab.is_visible("#picker")
    editor.click("a", "d")
    editor.press("'ARG1'")
    assert editor.status == "a –ARG1→ d, in place of a –ARG1→ b"
    editor.press("l Enter")
    assert editor.status == "a –ARG1→ d"
    editor.click("c", "b")
    editor.press("'a|b' Control+a 'root' Control+a")
    assert editor.offered == []
    editor.press("'my:own'")
    assert arcs(items_of(editor.save())[0]) == {"a ARG1 d", "c my:own b"}


def test_a_tree_stays_within_its_formalism(editor):
    editor.open(TREES, CHAT)
    editor.click("送", "到")
    assert "earlier" in editor.status
    editor.click("，", "到")
    assert "cycle" in editor.status
    editor.click("到", "稍等")
    assert editor.offered == list(CDDT.relations)
    editor.press("'subj'")
    assert "stay inside an EDU" in editor.tab.inner_text("#no-label")
    editor.press("Escape")
    editor.click("明天", "送")  # turns the arc round, and with it the turn's link moves
    editor.press("'obj'")
    assert {"稍等 elbr 明天", "明天 obj 送"} < arcs(items_of(editor.save())[0])


def test_a_link_ends_at_the_root_of_an_english_turn_or_of_a_free_edu(editor):
    chat = dialogue("Ready/0:root", "Yes/3:discourse come/1:elbr |right/5:advmod now/3:elbr")
    english = Formalism.of_pipeline(spacy_sdp.load("en_dialogue"), has_turns=True)
    for formalism, link in [(english, "come"), (replace(english, several_tops=True), "now")]:
        editor.open(formalism, chat)
        editor.click("Ready", "right")
        editor.press("'qst-ans'")
        assert editor.status.startswith(f"Ready –qst-ans→ {link}")
        assert editor.tab.inner_text("#problems") == ""
        editor.press("u")


def test_an_item_with_a_fault_is_not_left_as_done(editor):
    with_gap = dialogue("到/0:root |订单/1:elbr 吗")
    editor.open(TREES, with_gap, dialogue("一/2:obj 二/1:obj"))
    assert [each[0] for each in editor.tab.locator("option").all_text_contents()] == ["✓", "✗"]
    editor.click("到", "吗")
    editor.press("'elbr'")  # which trades the gap for a second root of the EDU
    assert editor.tab.locator("option").first.text_content()[0] == "○"
    assert not items_of(editor.save())[0].is_finished


def test_a_double_click_finishes_one_item(editor):
    editor.open(GRAPHS, DOG, BIRDS)
    editor.tab.dblclick("#done")
    assert editor.tab.inner_text("#progress") == "1 of 2 done"


def test_the_next_doubt_gets_past_a_gap(editor):
    editor.open(GRAPHS, Item(Sentence([Word("a"), Word("b")], [Arc(0, 1, "BV", 0.5)], [])))
    editor.press("q")
    assert editor.status.endswith("score 0.50")
    editor.press("q")
    assert editor.status == "The sentence has no top."


def test_a_long_chat_stays_put_under_the_mouse(editor):
    editor.open(TREES, dialogue("走/0:root", *(f"好/{n}:elbr" for n in range(1, 30))))
    editor.press("End Delete Home")
    editor.tab.evaluate("stage.scrollTop = 600")
    editor.tab.mouse.click(900, 400)  # on the background
    editor.button("Undo")
    assert editor.status == "Undone." and editor.tab.evaluate("stage.scrollTop") == 600


def test_the_keys_that_save_and_delete_work_while_a_label_is_chosen(editor):
    editor.open(GRAPHS, BIRDS)
    editor.press("l x Backspace Backspace")
    assert arcs(items_of(editor.save(lambda: editor.press("Control+s")))[0]) == {"sing ARG1 Birds"}
    editor.press("Escape l Backspace")
    assert editor.status == "Deleted sing –ARG1→ Birds"


def test_a_word_that_is_given_an_edge_is_no_longer_unannotated(editor):
    editor.open(GRAPHS, graph("Birds sing/0:root well").replace("_\t_\n", "_\tHeads=?\n"))
    editor.click("sing", "Birds")
    editor.press("'ARG1'")
    (item,) = items_of(editor.save())
    assert [word.misc for word in item.parse.words] == [None, None, "Heads=?"]


def test_undo_goes_back_across_items_and_redo_returns(editor):
    editor.open(GRAPHS, DOG, BIRDS)
    before = editor.save().read_text()
    editor.press("t d Delete")
    after = editor.save().read_text()
    editor.press("u Control+z u")
    assert editor.save().read_text() == before != after
    editor.press("r r Control+Shift+Z")
    assert editor.save().read_text() == after


def test_saving_keeps_all_that_was_not_edited(editor):
    block = (
        "# reviewed = no\n# note = ask Ann\n"
        "1-2\tcannot\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "1\tcan\tcan\tAUX\tMD\t_\t0\troot\t0:root|2:neg\tEdgeScores=2:neg:0.4|Mine=1\n"
        "2\tnot\tnot\tPART\tRB\t_\t1\tadvmod\t2.1:dep\tFrame=neg:e-h\n"
        "2.1\tgo\t_\t_\t_\t_\t_\t_\t1:xcomp\t_\n\n"
    )
    editor.open(GRAPHS, block)
    editor.press("q")
    assert editor.status == "not –neg→ can · negation, from n't to its auxiliary · score 0.40"
    assert editor.save().read_text() == block
    editor.press("d")
    gold = block.replace("= no", "= yes").replace("EdgeScores=2:neg:0.4|", "")
    assert editor.save().read_text() == gold


def test_a_cycle_from_a_text_editor_must_go_before_the_item_is_done(editor):
    editor.open(TREES, dialogue("一/2:obj 二/1:obj", reviewed="no"))
    editor.press("d")
    assert editor.status == "Not done yet: This edge is on a cycle."
    editor.press("t d")
    assert editor.status.startswith("Number 1 is done.")


def test_text_stays_text(editor):
    words = ["</script><script>window.ran=1</script>", "<!--", "$data", "<b>", "a\u202eb", "x\ty"]
    turns = [Turn("<img src=x onerror='window.ran=1'>", " ".join(words), words), Turn(None, "", [])]
    chat = Dialogue(turns, [Arc(0, 1, "<i>")], [0], id="</title><b>")
    editor.open(TREES, Item(chat), Item(Dialogue([Turn("A", "", [])])))
    editor.click_label("<i>")
    assert editor.tab.locator(".word").all_text_contents() == [*words[:4], "a\ufffdb", "x y"]
    assert editor.tab.locator("img, i, svg b").count() == 0
    editor.press("Escape n t b Enter ArrowDown e q")  # on the dialogue with no words
    assert editor.tab.evaluate("window.ran") is None
    first, empty = items_of(editor.save())
    assert (first.words, first.parse.turns[0].speaker) == (words, turns[0].speaker)
    assert empty.words == []


def test_another_tab_sees_the_work_and_a_browser_without_storage_says_so(editor):
    context = editor.tab.context.browser.new_context(offline=True)
    editor.open(GRAPHS, DOG, BIRDS)
    one, other = context.new_page(), context.new_page()
    for tab in (one, other):
        tab.goto(editor.tab.url)
    one.keyboard.press("d")
    other.wait_for_selector("text=1 of 2 done")
    other.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    other.keyboard.press("t")
    assert other.is_visible("#unkept") and not one.is_visible("#unkept")
    context.close()


def test_a_long_sentence_fits_the_window_and_no_text_covers_other_text(editor):
    rng = random.Random(0)
    words = [Word("w" * rng.randint(1, 9)) for _ in range(40)]
    ends = {tuple(rng.sample(range(max(0, n - 6), n + 2), 2)) for n in range(39)}
    edges = [Arc(*pair, rng.choice(list(DM.glossary))) for pair in sorted(ends)]
    editor.open(GRAPHS, Item(Sentence(words, edges, [3])))
    assert editor.tab.evaluate(OVERLAPS) == 0
    assert editor.tab.evaluate("stage.scrollWidth <= stage.clientWidth")


@pytest.mark.parametrize(
    ("formalism", "block", "faults"), [(GRAPHS, DOG, graph_faults), (TREES, CHAT, tree_faults)]
)
def test_whatever_is_pressed_check_agrees_with_what_is_done(editor, formalism, block, faults):
    rng = random.Random(0)
    moves = [["ArrowLeft"], ["ArrowRight"], ["ArrowRight"] * 2, ["ArrowDown"], ["ArrowUp"]]
    edits = [["Enter", *move, "Enter"] for move in moves] + [
        ["t"],
        ["b"],
        ["e"],
        ["l"],
        ["Delete"],
        ["u"],
    ]
    keys = []
    for _ in range(25):
        keys += [key for _ in range(8) for key in rng.choice(moves) + rng.choice(edits)]
        keys += ["Escape", "n"]
    editor.open(formalism, *[block] * 25)
    editor.tab.evaluate(
        """keys => {
            const press = key =>
                stage.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
            keys.forEach((key, n) => { press(key); picker.open && labels.children[n % 3].click() });
            for (let n = 0; n < 25; n++) {
                items.selectedIndex = n;
                items.dispatchEvent(new Event("change"));
                if (!document.body.matches(".done")) press("d");
            }
        }""",
        keys,
    )
    found = items_of(editor.save())
    assert len({json.dumps(item.parse.arcs) for item in found}) > 15
    for item in found:
        kinds = {fault.kind for fault in faults(item.parse, formalism)}
        assert Kind.CYCLE not in kinds and item.is_finished == (kinds <= {Kind.GAP})
