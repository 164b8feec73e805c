import shutil

import pytest

from spacy_sdp import render
from tests.drawing.helpers import HOSTILE, awkward, random_dialogue, random_graph

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
OVERLAPS = """() => {
    const boxes = [...document.querySelectorAll("text")].map(e => e.getBoundingClientRect());
    return boxes.flatMap((a, i) => boxes.slice(0, i).filter(b =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length;
}"""


@pytest.fixture(scope="module")
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=QUIET).new_page(offline=True)


def test_hovering_picks_out_an_edge_with_its_meaning_and_score(page):
    page.set_content(render(awkward()))
    page.locator(".sdp-label", has_text="ARG1").first.hover()
    hovered = page.locator(".sdp-edge:hover")
    assert hovered.locator("title").text_content() == (
        "ARG1: first argument: the doer, or what a modifier describes\nscore 0.75"
    )
    widths = "lines => lines.map(line => getComputedStyle(line).strokeWidth)"
    assert hovered.locator(".sdp-line").evaluate_all(widths) == ["2.5px"]
    assert page.locator(".sdp-line").evaluate_all(widths).count("2.5px") == 1


def test_markup_in_the_text_is_shown_and_not_run(page):
    page.set_content(render(awkward()))
    assert page.locator(".sdp-word").all_text_contents()[::4] == ["<b>", HOSTILE]
    assert page.locator("b, script").count() == 0
    assert page.evaluate("window.ran") is None


def test_no_text_covers_other_text(page):
    page.set_content(render([random_graph(0), random_dialogue(0), awkward()]))
    assert page.locator("text").count() > 250
    assert page.evaluate(OVERLAPS) == 0
