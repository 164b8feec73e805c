"""Moods, speakers and slots that the graph alone gets wrong, and the signs that lower a score."""

import pytest

from spacy_sdp.graphs.facts.reading import with_features
from spacy_sdp.graphs.view import numbered_dm
from tests.graphs.facts.helpers import readings, tagged, written

READINGS = {
    "Thank you.": [],
    "I mean, he left the firm.": ["he | left | the firm"],
    "Let's sell the farm.": [" | Let's sell | the farm, ordered"],
    "If it breaks, please call the shop.": [
        "it | breaks | , conditional",
        " | call | the shop | If it breaks, conditional",
    ],
    "The club has yet to name a coach.": ["The club | has yet to name | a coach, negated"],
    "She forgot to lock the door.": ["She | forgot to lock | the door, negated"],
    "Nor is it closing the plant.": ["it | not closing | the plant, negated"],
    "She agreed never to sell the farm.": [
        "She | agreed never to sell | the farm, negated, wanted"
    ],
    "Neither Ann nor the doctors who treated him knew it.": [
        "the doctors | treated | him",
        "Ann | knew | it, negated",
        "the doctors who treated him | knew | it, negated",
    ],
    "I am proud to serve you.": ["I | am proud to serve | you"],
    "Even if it rains, we will hold the race.": ["we | will hold | the race | Even if it rains"],
    "The shares rose or fell.": [
        "The shares | rose | , possible",
        "The shares | fell | , possible",
    ],
    "Storms lose strength when they reach land.": [
        "Storms | lose | strength | when they reach land",
        "they | reach | land, conditional",
    ],
    "He was taken to hospital where he remains in a stable condition.": [
        "He | was taken to | hospital where he remains in a stable condition",
        "he | remains in | a stable condition",
    ],
    "'We lost the game.": ["We | lost | the game, reported"],
    "We lost the game.'": ["We | lost | the game, reported"],
    '"It is a waste," fumes a spokesman.': [
        "It | is | a waste, reported, source='a spokesman'",
        "a spokesman | fumes | It is a waste",
    ],
    "They didn't want you to have the number.": [
        "They | didn't want | you to have the number, negated"
    ],
    "It is the best service I have ever seen.": ["It | is | the best service I have ever seen"],
    "They appointed Draco to draft a law.": [
        "They | appointed | Draco | to draft a law",
        "Draco | draft | a law, wanted",
    ],
    "In ending the war, they saved lives.": [
        "they | ending | the war",
        "they | saved | lives | In ending the war",
    ],
    "Ann Lee, a lawyer who heads the panel, spoke.": [
        "Ann Lee | is | a lawyer who heads the panel",
        "Ann Lee | heads | the panel",
        "Ann Lee | spoke | ",
    ],
    "Acme is a firm that sells ink.": ["Acme | is | a firm that sells ink", "Acme | sells | ink"],
    "He met dozens of lawyers who received letters.": [
        "He | met | dozens of lawyers who received letters",
        "dozens of lawyers | received | letters",
    ],
    "They fled the coastal city of Palu.": [
        "They | fled | the coastal city of Palu",
        "Palu | is a | coastal city",
    ],
    "Sales, fees and rents rose 22%.": ["Sales, fees and rents | rose | 22%"],
    "They won gold and silver respectively.": ["They | won | gold and silver | respectively"],
    "Jeff Flake, a Republican from Arizona, spoke.": [
        "Jeff Flake | is | a Republican from Arizona",
        "Jeff Flake | is from | Arizona",
        "Jeff Flake | spoke | ",
    ],
    "They accused Ann of stealing the money.": [
        "They | accused | Ann | of stealing the money",
        "Ann | stealing | the money, reported, source='They'",
    ],
    "The vote was 230-215.": ["The vote | was | 230-215"],
}


@pytest.mark.parametrize("text", READINGS)
def test_whole_readings(en_dm, text):
    assert readings(en_dm(text)) == READINGS[text]


@pytest.mark.parametrize(
    ("text", "tags", "edges", "expected"),
    [
        (  # an object that runs on into a clause
            "Ann saw no sign Bo left",
            "NNP VBD DT NN NNP VBD",
            "top 1; top 5; 1 ARG1 0; 1 ARG2 3; 2 BV 3; 5 ARG1 4",
            ["!Ann|saw|no sign Bo left"],
        ),
        (  # a subject whose first words hang from nothing
            "One Labour member left",
            "CD NNP NN VBD",
            "top 3; 3 ARG1 2; 0 ARG1 1",
            ["One Labour member|left|"],
        ),
        (  # a verb of saying with no edge to what is said
            "Prices fell , Ann said on Friday",
            "NNS VBD , NNP VBD IN NNP",
            "top 1; top 4; 1 ARG1 0; 4 ARG1 3; 5 ARG1 4; 5 ARG2 6",
            ["Prices|fell|", "Ann|said|Prices fell|on Friday"],
        ),
        (  # an infinitive that only describes its noun
            "Ann has a plan to cut costs",
            "NNP VBZ DT NN TO VB NNS",
            "top 1; 1 ARG1 0; 1 ARG2 3; 2 BV 3; 5 ARG1 3; 5 ARG2 6",
            ["Ann|has|a plan to cut costs"],
        ),
        (  # an infinitive with no edge to its subject
            "Ann urged Bo to sell it",
            "NNP VBD NNP TO VB PRP",
            "top 1; 1 ARG1 0; 1 ARG2 2; 1 ARG3 4; 4 ARG2 5",
            ["Ann|urged|Bo|to sell it", "Bo|sell|it"],
        ),
        (  # a verb that hangs from its adjective
            "Bo was found dead",
            "NNP VBD VBN JJ",
            "top 3; 2 ARG2 0; 2 ARG3 3; 3 ARG1 0",
            ["Bo|was found|dead"],
        ),
        (  # a sum that is no apposition
            "Dallas , $ 5",
            "NNP , $ CD",
            "top 0; 2 appos 0; 3 ARG1 2",
            [],
        ),
        (  # a name that starts like a title
            "the Premier League",
            "DT NNP NNP",
            "top 2; 0 BV 1; 1 compound 2",
            [],
        ),
        (  # a limit on a phrase
            "Ann sells fish only in May",
            "NNP VBZ NN RB IN NNP",
            "top 1; 1 ARG1 0; 1 ARG2 2; 4 ARG1 1; 4 ARG2 5",
            ["Ann|sells|fish|only in May"],
        ),
        (  # a preposition with no edge to its object
            "Ann replaced it with three pens",
            "NNP VBD PRP IN CD NNS",
            "top 1; 1 ARG1 0; 1 ARG2 2; 3 subord 1; 5 loc 1; 4 ARG1 5",
            ["Ann|replaced|it|with three pens"],
        ),
        (  # a day that hangs from the subject
            "Acme on Friday sold it",
            "NNP IN NNP VBD PRP",
            "top 3; 3 ARG1 0; 3 ARG2 4; 1 ARG1 0; 1 ARG2 2",
            ["Acme|sold|it|on Friday"],
        ),
        (  # a title whose stop is a word
            "Ann met Capt . Lee",
            "NNP VBD NNP . NNP",
            "top 1; top 4; 1 ARG1 0; 1 ARG2 2",
            ["Ann|met|Capt . Lee"],
        ),
        (  # one name, taken for an apposition
            "Clara Martínez",
            "NNP NNP",
            "top 0; 1 appos 0",
            [],
        ),
        (  # a whole clause, taken for a subject
            "Ann left hurt Bo",
            "NNP VBD VBD NNP",
            "top 2; 2 ARG1 1; 1 ARG1 0; 2 ARG2 3",
            ["Ann|left|"],
        ),
        (  # a passive that is tagged as an active
            "this breed called Americans",
            "DT NN VBD NNPS",
            "top 2; 0 BV 1; 2 ARG3 1; 2 ARG2 3",
            ["this breed|was called|Americans"],
        ),
        (  # a filler after a preposition
            "We sing with uh joy",
            "PRP VBP IN UH NN",
            "top 1; 1 ARG1 0; 1 ARG2 4",
            ["We|sing with|joy"],
        ),
        (  # a question word with no edge
            "Ann asked Bo who it was",
            "NNP VBD NNP WP PRP VBD",
            "top 1; 1 ARG1 0; 1 ARG2 2; 1 ARG3 5; 5 ARG1 4",
            ["Ann|asked|Bo|who it was"],
        ),
        (  # an "as" with no edge
            "Ann met such singers as Bo",
            "NNP VBD JJ NNS IN NNP",
            "top 1; top 5; 1 ARG1 0; 1 ARG2 3; 2 ARG1 3",
            ["Ann|met|such singers as Bo"],
        ),
        (  # a phrase that belongs to the noun, and not to the name after it
            "Lima is the hub of Peru with a port",
            "NNP VBZ DT NN IN NNP IN DT NN",
            "top 1; 1 ARG1 0; 1 ARG2 3; 2 BV 3; 3 ARG1 5; 6 ARG1 3; 6 ARG2 8; 7 BV 8",
            ["Lima|is|the hub of Peru with a port"],
        ),
    ],
)
def test_faults_of_the_parser(text, tags, edges, expected):
    assert written(tagged(text, tags, edges)) == expected


@pytest.mark.parametrize(
    ("text", "subject", "sign"),
    [
        ("They hired a worker who speaks French.", "a worker", "restrictive"),
        ("They hired Ann, who speaks French.", "Ann", "relative"),
        ("They expect him to cut costs.", "him", "guessed mood"),
        ("They may cut costs.", "They", "modal"),
        ("The teachers' union backed the plan.", "The teachers", "plural owner"),
        ("They joined NASA's Space Physics Analysis Network.", "NASA", "owns a name"),
        ("They praised the school's founder.", "the school", "owns a role"),
        ("They sell goods made in Peru.", "goods", "generic"),
        ("It is not a sign that the plan works.", "the plan", "after a denial"),
        ("They know that the plan works.", "the plan", "after that"),
        ("I don't think we created him.", "we", "added denial"),
        ("They have bad teachers, which is a problem.", "bad teachers", "no agreement"),
        ("Ann said nothing, and the bank sold the farm.", "the bank", "outside a report"),
    ],
)
def test_signs_of_a_doubtful_fact(en_dm, text, subject, sign):
    found = with_features(numbered_dm(en_dm(text)._.semantic_graph), minimal=False)
    (features,) = (features for fact, features in found if fact.subject.text == subject)
    assert sign in features


def test_an_exception_that_leads_back_to_its_noun_is_not_followed_forever():
    doc = tagged("Nobody but left", "NN CC VBD", "top 2; 2 ARG1 0; 1 ARG2 0")
    assert written(doc) == ["!Nobody|left|"]
    assert [triple.negated for triple in doc._.semantic_graph.triples()] == [True]
