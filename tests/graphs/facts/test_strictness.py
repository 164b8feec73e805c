"""Facts that would mislead a reader who sees only the table."""

import pytest

from tests.graphs.facts.helpers import facts, readings


@pytest.mark.parametrize(
    ("text", "subject", "mood", "source"),
    [
        ("Ann would later win the prize.", "Ann", "stated", None),
        ("The firm had to close the plant.", "The firm", "stated", None),
        ("He ceased to support the plan.", "He", "stated", None),
        ("They might have to close the plant.", "They", "possible", None),
        ("I wanna sell the farm.", "I", "wanted", None),
        ("The fans were waiting to see the game.", "The fans", "wanted", None),
        ('Ann said he plans to "scour the world".', "he", "wanted", "Ann"),
        ('"I think the plan works," said Ann.', "the plan", "reported", "Ann"),
        ("Ann is the favourite, but will she win the race?", "she", "asked", None),
        ("The theory is that tablets help people.", "tablets", "reported", None),
        ("They asked whether there is a plan.", "there", "asked", "They"),
        ("They ignore that the firm sold the farm.", "the firm", "stated", None),
        ("They lobbied the bank to relax the rules.", "the bank", "ordered", None),
        ("There is no doubt that the drug works.", "the drug", "stated", None),
        ("They earn more than if he sold the farm.", "They", "stated", None),
    ],
)
def test_moods(en_dm, text, subject, mood, source):
    (fact,) = (fact for fact in facts(en_dm(text)) if fact.subject.text == subject)
    assert (fact.mood, fact.source and fact.source.text) == (mood, source)


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("There is no evidence that the drug works.", ["There"]),
        ("It is unlikely that the drug works.", ["that the drug works"]),
        ("It will take a week before the bank knows the cost.", ["It"]),
        ("The drug failed, as the paper noted.", ["The drug"]),
        ("The train came later than many anticipated.", ["The train"]),
        ("He left, but not because she was ill.", ["He"]),
        ("They praised Haiti's Ana Silva.", ["They"]),
        ("They praised the Secretary's action.", ["They"]),
        ("They praised Lilly's sale of Arden.", ["They"]),
        ("They feared for the nation's stability.", ["They"]),
        ("They asked for a customer's card.", ["They"]),
        ("They live in the suburb of Paris.", ["They"]),
        ("Athens is the capital city of Greece.", ["Athens"]),
        ("Most Republican Senators voted.", ["Most Republican Senators"]),
        ("They have been re-supplied with guns.", ["They"]),
        ("You see, the firm sold it.", ["the firm"]),
        ("Taking into account the losses, income rose.", ["income"]),
        ("When it comes to creating jobs, the plan fails.", ["the plan"]),
        ("Sales rose in the quarter ended Sept. 30.", ["Sales"]),
        ("Ann seemed afraid to act on it.", ["Ann"]),
        ("They hired workers who speak French.", ["They"]),
        ("They live in areas prone to drought.", ["They"]),
        ("They hired workers who spoke French.", ["They", "workers"]),
        ("I kn- —", []),
    ],
)
def test_what_is_not_asserted_gives_no_fact(en_dm, text, subjects):
    assert [fact.subject.text for fact in facts(en_dm(text))] == subjects


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Prices are moving up and down.", "Prices | are moving up and down | "),
        ("The film made her a star.", "The film | made | her | a star"),
        (
            "There is little faith on the part of traders.",
            "There | is | little faith on the part of traders",
        ),
        ("The storm hit as many as ten towns.", "The storm | hit | as many as ten towns"),
        ("There is quite a bit of value.", "There | is | quite a bit of value"),
        ("Less well-off people buy rice.", "Less well-off people | buy | rice"),
        ("The trip took an hour and a half.", "The trip | took | an hour and a half"),
        ("It has more ups and downs than a lift.", "It | has | more ups and downs than a lift"),
        ("The job was taken by Capt. Noriega.", "The job | was taken by | Capt. Noriega"),
        ("Acme on Friday announced the sale.", "Acme | announced | the sale | on Friday"),
        ("They ran as fast as possible.", "They | ran |  | as fast as possible"),
        ("The plan was mean-spirited.", "The plan | was | mean-spirited"),
        ('They saw a play called "Romeo and Juliet".', "a play | was called | Romeo and Juliet"),
        ("It was withdrawn in line with the law.", "It | was withdrawn |  | in line with the law"),
        ("The firm did its job, whether you agree or not.", "you | agree | , asked"),
        ("Acme was fined $5 million for exporting the drug.", "Acme | exporting | the drug"),
        (
            "They studied the virus that last year infected the network.",
            "the virus | infected | the network",
        ),
        ("Tory Brexiteer Andrea Jenkyns spoke.", "Andrea Jenkyns | is | Tory Brexiteer"),
        (
            "Globe Managing Editor Thomas Mulvoy left the paper.",
            "Thomas Mulvoy | is | Globe Managing Editor",
        ),
        (
            "The Head of Europol, Rob Wainwright, spoke.",
            "Rob Wainwright | is the Head of | Europol",
        ),
        (
            "Putin and the Prime Minister, Dmitry Medvedev, were informed about the incident.",
            "Dmitry Medvedev | is | the Prime Minister",
        ),
        ("They met an analyst at Merrill Lynch & Co.", "an analyst | is at | Merrill Lynch & Co."),
    ],
)
def test_slots_are_whole(en_dm, text, reading):
    assert reading in readings(en_dm(text))
