import json
from random import Random

import networkx
import pandas
import pytest
from spacy.tokens import Doc, Span

import spacy_sdp
from spacy_sdp import SdpError
from tests.graphs.facts.helpers import facts, readings, tagged, written
from tests.query.helpers import EN, graph_doc, without_frames

CASES = {
    "The poet was born in Lisbon.": ["The poet|was born in|Lisbon"],
    "The family lives in a cottage.": ["The family|lives in|a cottage"],
    "The plan depends on the weather.": ["The plan|depends on|the weather"],
    "The clerk gave up his job.": ["The clerk|gave up|his job"],
    "The cat was chased by the dog.": ["The cat|was chased by|the dog"],
    "Following the storm, prices went up.": ["prices|went up|"],
    "I heard of the problems that they faced.": [
        "I|heard of|the problems that they faced",
        "they|faced|the problems",
    ],
    "The soup is very cold.": ["The soup|is|very cold"],
    "The keys are on the table.": ["The keys|are on|the table"],
    "She is proud of her son.": ["She|is proud of|her son"],
    "There is a crack in the wall.": ["a crack|is in|the wall"],
    "Lena Ortiz, the mayor, opened the fair.": [
        "Lena Ortiz|is|the mayor",
        "Lena Ortiz|opened|the fair",
    ],
    "The farmer's tractor blocked the road.": [
        "The farmer|has|tractor",
        "The farmer's tractor|blocked|the road",
    ],
    "President Ana Silva signed the law.": [
        "Ana Silva|is|President",
        "President Ana Silva|signed|the law",
    ],
    "Lima is the capital of Peru.": ["Lima|is the capital of|Peru"],
    "They found a letter written by the king.": [
        "They|found|a letter written by the king",
        "a letter|was written by|the king",
    ],
    "The shop sells bread and cheese.": ["The shop|sells|bread", "The shop|sells|cheese"],
    "The suspect was arrested and charged.": [
        "The suspect|was arrested|",
        "The suspect|was charged|",
    ],
    "Nobody but Ann knew the code.": ["Ann|knew|the code"],
    "We couldn't find the keys.": ["!We|couldn't find|the keys"],
    "The judge refused to hear the appeal.": ["!The judge|refused to hear|the appeal"],
    "No official signed the letter.": ["!No official|signed|the letter"],
    "Ann is not the mayor.": ["!Ann|is not|the mayor"],
    "Prices did not continue to rise.": ["!Prices|did not continue to rise|"],
    "Ann told nobody the secret.": ["!Ann|told|the secret|nobody"],
    "Why not take the train?": ["|take|the train"],
}


@pytest.mark.parametrize("text", CASES)
def test_constructions_with_and_without_frames(en_dm, text):
    assert written(en_dm(text)) == CASES[text]
    assert written(without_frames(en_dm(text))) == CASES[text]


@pytest.mark.parametrize(
    ("text", "verb", "mood", "source"),
    [
        ("The firm closed the plant.", "closed", "stated", None),
        ("The firm may close the plant.", "close", "possible", None),
        ("Critics claim that the mayor took a bribe.", "took", "reported", "Critics"),
        ("Critics claim that the mayor took a bribe.", "claim", "stated", None),
        ("The mayor took a bribe, the paper said.", "took", "reported", "the paper"),
        ("According to police, the driver hit a tree.", "hit", "reported", "police"),
        ("Ann said that the firm might close the plant.", "close", "possible", "Ann"),
        ("Ann knows that the mayor took a bribe.", "took", "stated", None),
        ("If the river floods the road, we will stay.", "floods", "conditional", None),
        ("If the river floods the road, we will stay.", "stay", "conditional", None),
        ("The police did not prove that Ann took the money.", "took", "possible", None),
        ("Ann did not deny that Bo took the money.", "took", "reported", "Ann"),
        ("Experts agree that the drug causes cancer.", "causes", "reported", "Experts"),
        ("The firm agreed to sell the plant.", "sell", "wanted", None),
        ("Ann does not know if Bo took the money.", "took", "asked", None),
        ('Ann asked, "Did Bo lock the gate?"', "asked", "stated", None),
        ("Did the guard lock the gate?", "lock", "asked", None),
        ("Did you meet the man who bought the farm?", "bought", "stated", None),
        ("Lock the gate.", "Lock", "ordered", None),
        ("The coach told Tom to join the team.", "join", "ordered", None),
        ("The firm wants to close the plant.", "close", "wanted", None),
        ("The firm managed to sell the plant.", "sell", "stated", None),
        ("Should the firm sell the plant?", "sell", "asked", None),
    ],
)
def test_moods(en_dm, text, verb, mood, source):
    for doc in (en_dm(text), without_frames(en_dm(text))):
        (fact,) = (f for f in facts(doc) if f.predicate and f.predicate.text == verb)
        assert (fact.mood, fact.source and fact.source.text, fact.negated) == (mood, source, False)


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("Ann is no longer the mayor.", [True]),
        ("The firm cut wages rather than sell the plant.", [False, True]),
        ("The judge didn't refuse to hear the appeal.", [False]),
    ],
)
def test_further_denials(en_dm, text, negated):
    assert [fact.negated for fact in facts(en_dm(text))] == negated


# These need frames or tags.
READINGS = {
    "The court will decide whether or not the firm broke the law.": [
        "The court | will decide | whether or not the firm broke the law",
        "the firm | broke | the law, asked, source='The court'",
    ],
    "South Korean President Moon Jae-in met Kim Jong-un.": [
        "Moon Jae-in | is | South Korean President",
        "South Korean President Moon Jae-in | met | Kim Jong-un",
    ],
    "Theresa May said the deal was dead.": [
        "Theresa May | said | the deal was dead",
        "the deal | was | dead, reported, source='Theresa May'",
    ],
    "Had the firm sold the plant, it would have survived.": [
        "the firm | Had sold | the plant, conditional",
        "it | would have survived |  | Had the firm sold the plant, conditional",
    ],
    "It's rare for a judge to resign.": ["for a judge to resign | 's | rare"],
    "He'd never been to Paris.": ["He | 'd never been to | Paris, negated"],
    "There were no injuries.": ["There | were | no injuries, negated"],
    "What he wants is a new car.": ["What he wants | is | a new car"],
    "Video: Ann Lee.": [],
    '"We will win, and they will lose," he told reporters.': [
        "We | will win | , reported, source='he'",
        "they | will lose | , reported, source='he'",
        "he | told | reporters | We will win, and they will lose",
    ],
    '"The plant has closed."': ["The plant | has closed | , reported"],
    "The reason, he said, is cost.": ["The reason | is | cost, reported, source='he'"],
    "The plant closed and the workers left, according to the union.": [
        "The plant | closed | , reported, source='the union'",
        "the workers | left | , reported, source='the union'",
    ],
    "He denied taking the money.": [
        "He | denied taking | the money, negated, reported, source='He'"
    ],
    "The shop opened ten years ago.": ["The shop | opened | ten years ago"],
    "She picked the keys up.": ["She | picked up | the keys"],
    "The firm re-opened the plant.": ["The firm | re-opened | the plant"],
    "The drug is more effective than aspirin.": ["The drug | is | more effective than aspirin"],
    "We heard about the style and size of the shoes.": [
        "We | heard about | the style and size of the shoes"
    ],
    "They serve tea or coffee.": ["They | serve | tea or coffee"],
    "He was not a doctor but a nurse.": ["He | was not | a doctor, negated"],
    "Born in Lima, she moved to Quito.": ["she | was born in | Lima", "she | moved to | Quito"],
    "He went to Lima to meet the mayor.": [
        "He | went to | Lima | to meet the mayor",
        "He | meet | the mayor, wanted",
    ],
    "We visited the town where she lives.": [
        "We | visited | the town where she lives",
        "she | lives in | the town",
    ],
    "I met a man whose son died.": ["I | met | a man whose son died", "a man whose son | died | "],
    "They visited cities such as Lima.": [
        "They | visited | cities such as Lima",
        "Lima | is an example of | cities",
    ],
    "She lives in Irving, Texas.": ["She | lives in | Irving, Texas", "Irving | is in | Texas"],
    "They saw a town famous for its cheese.": [
        "They | saw | a town famous for its cheese",
        "a town | is famous for | its cheese",
    ],
    "She used a key to open the door.": [
        "She | used | a key | to open the door",
        "She | open | the door",
    ],
    "Sales rose to reach a record.": [
        "Sales | rose |  | to reach a record",
        "Sales | reach | a record",
    ],
    "They swam well enough to win the race.": ["They | swam |  | well enough | to win the race"],
    "We called on the council to close the road.": [
        "We | called on | the council | to close the road",
        "the council | close | the road, ordered",
    ],
    "The rumour fed the belief that the bank could never repay the loan.": [
        "The rumour | fed | the belief that the bank could never repay the loan",
        "the bank | could never repay | the loan, negated, reported",
    ],
    "Ann said that the police prevented the fans from entering the ground.": [
        "Ann | said | that the police prevented the fans from entering the ground",
        "the police | prevented | the fans | from entering the ground, reported, source='Ann'",
        "the fans | not entering | the ground, negated, reported, source='Ann'",
    ],
    "They rejected claims that the drug caused harm.": [
        "They | rejected | claims that the drug caused harm",
        "the drug | caused | harm, reported",
    ],
    "They didn't make the rules known.": ["They | didn't make | the rules known, negated"],
    "They thanked husband Tom Reed.": ["They | thanked | husband Tom Reed"],
    "They thanked her husband Tom Reed.": [
        "They | thanked | her husband Tom Reed",
        "Tom Reed | is | her husband",
    ],
    "Ann Lee, president and chairman of Acme, spoke.": [
        "Ann Lee | is | president and chairman of Acme",
        "Ann Lee | spoke | ",
    ],
    "It is wrong, as I understand it.": ["It | is | wrong | as I understand it"],
    "When it comes to sleep, habits matter.": ["habits | matter |  | When it comes to sleep"],
    "She earns more than he earns.": ["She | earns | more than he earns"],
    "They raised questions regarding the plan.": ["They | raised | questions regarding the plan"],
    "It is hard to imagine somebody reading it.": ["to imagine somebody reading it | is | hard"],
    'They called the park "the poor man\'s garden."': [
        "They | called | the park | the poor man's garden"
    ],
    "I grew up watching that show.": [
        "I | grew up |  | watching that show",
        "I | watching | that show",
    ],
    "All 30 pupils and teachers left.": ["All 30 pupils and teachers | left | "],
    "There aren't enough chairs.": ["There | aren't | enough chairs, negated"],
    "Six firms, including Acme, left.": ["Acme | is among | Six firms", "Six firms | left | "],
    "Ann Lee, 45 years old, joined Boston-based Acme.": [
        "Ann Lee | is | 45 years old",
        "Ann Lee | joined | Boston-based Acme",
        "Acme | is based in | Boston",
    ],
    "Ann noted that the firm has been losing money.": [
        "Ann | noted | that the firm has been losing money",
        "the firm | has been losing | money, reported, source='Ann'",
    ],
    "The plan turned out to be a failure.": ["The plan | turned out to be | a failure"],
    "The deal allowed the firm to sell the plant.": [
        "The deal | allowed | the firm to sell the plant",
        "the firm | sell | the plant",
    ],
    "The union urged that the firm keep the plant.": [
        "The union | urged | that the firm keep the plant",
        "the firm | keep | the plant, ordered",
    ],
    "They must know each other.": ["They | must know | each other, possible"],
    "Prices will rise when demand returns.": [
        "Prices | will rise |  | when demand returns",
        "demand | returns | , possible",
    ],
    "In May, the firm said, it sold the plant.": [
        "the firm | said | it sold the plant | In May",
        "it | sold | the plant, reported, source='the firm'",
    ],
    '"It was a good win," said the 30-year-old.': [
        "It | was | a good win, reported, source='the 30-year-old'",
        "the 30-year-old | said | It was a good win",
    ],
    "Not long ago, they sold the farm.": ["they | sold | the farm | Not long ago"],
    "Smith & Jones, a law firm, won the case.": [
        "Smith & Jones | is | a law firm",
        "Smith & Jones | won | the case",
    ],
    "The World Health Organization (WHO) approved the drug.": [
        "WHO | stands for | World Health Organization",
        "The World Health Organization | approved | the drug",
    ],
    "Ann Lee of Acme signed the deal.": [
        "Ann Lee | is from | Acme",
        "Ann Lee of Acme | signed | the deal",
    ],
    "On the desk was a lamp.": ["a lamp | was on | the desk"],
    "The race took place in Lima.": ["The race | took place in | Lima"],
    "They thanked Ann for finding the dog.": [
        "They | thanked | Ann | for finding the dog",
        "Ann | finding | the dog",
    ],
    "She was the only pilot who flew the plane.": ["She | was | the only pilot who flew the plane"],
    "They praised the judge's decision.": ["They | praised | the judge's decision"],
    "The General Assembly approved the plan.": ["The General Assembly | approved | the plan"],
    "They hired six cooks, two of whom left the firm.": [
        "They | hired | six cooks",
        "six cooks, two of whom | left | the firm",
    ],
    "He washed and dried the dishes.": ["He | washed | the dishes", "He | dried | the dishes"],
    "We talked about what they wanted.": ["We | talked about | what they wanted"],
    "She wrote the number down.": ["She | wrote down | the number"],
    "I like the way she sings.": ["I | like | the way she sings"],
    "She knows how to fix the car.": ["She | knows | how to fix the car"],
    "They sell red apples, pears and plums.": ["They | sell | red apples, pears and plums"],
    "According to Ann, the storm would have forced them to sell the farm.": [
        "the storm | would have forced | them | to sell the farm, possible, source='Ann'",
        "them | sell | the farm, possible, source='Ann'",
    ],
    "It was closed, not that anybody noticed it.": [
        "It | was | closed",
        "anybody | not noticed | it, negated",
    ],
    "Police said the man, 34, was arrested on Friday and remains in custody.": [
        "Police | said | the man, 34, was arrested on Friday and remains in custody",
        "the man | is | 34",
        "the man | was arrested on | Friday, reported, source='Police'",
        "the man | remains in | custody, reported, source='Police'",
    ],
    "Tom Reed, 45, from Leeds, denied the charge.": [
        "Tom Reed | is | 45",
        "Tom Reed | is from | Leeds",
        "Tom Reed | denied | the charge",
    ],
    "Jones, of Cardiff, denies murder.": ["Jones | is from | Cardiff", "Jones | denies | murder"],
    "Her son, aged nine, was hurt.": ["Her son | is aged | nine", "Her son | was hurt | "],
    "Secretary of State Tom Reed met the king.": [
        "Tom Reed | is | Secretary of State",
        "Secretary of State Tom Reed | met | the king",
    ],
    "The US-led coalition bombed the city.": [
        "The US-led coalition | is led by | US",
        "The US-led coalition | bombed | the city",
    ],
    "Speaking to the press, Reed denied the charge.": [
        "Reed | Speaking to | the press",
        "Reed | denied | the charge",
    ],
    "Two people were killed and six injured in the crash.": [
        "Two people | were killed | ",
        "six | were injured in | the crash",
    ],
    "The Royal Bank of Peru cut rates.": ["The Royal Bank of Peru | cut | rates"],
}


@pytest.mark.parametrize("text", READINGS)
def test_whole_readings(en_dm, text):
    assert readings(en_dm(text)) == READINGS[text]


@pytest.mark.parametrize(
    ("text", "tags", "edges", "expected"),
    [
        (  # a loose phrase
            "Ann told the press",
            "NNP VBD DT NN",
            "top 1; 1 ARG1 0; 2 BV 3",
            ["Ann|told|the press"],
        ),
        (  # a loose clause
            "Ann saw that Bo left",
            "NNP VBD IN NNP VBD",
            "top 1; 1 ARG1 0; 4 ARG1 3",
            ["Ann|saw|that Bo left", "Bo|left|"],
        ),
        (  # a loose conjunct
            "Ann will sing and dance",
            "NNP MD VB CC VB",
            "top 2; 2 ARG1 0; 4 ARG1 0",
            ["Ann|will sing|", "Ann|will dance|"],
        ),
        (  # a list, which the parser took for an apposition
            "Ann saw Paris , Rome and Oslo",
            "NNP VBD NNP , NNP CC NNP",
            "top 1; 1 ARG1 0; 1 ARG2 2; 4 appos 2; 4 _and_c 6",
            ["Ann|saw|Paris"],
        ),
        (  # a number that hangs from the verb
            "62 per cent left",
            "CD IN NN VBD",
            "top 3; 3 ARG1 2; 1 compound 2; 0 times 3",
            ["62 per cent|left|"],
        ),
        (  # a sum without what it is the worth of
            "Tariffs hit $ 5 worth of goods",
            "NNS VBD $ CD NN IN NNS",
            "top 1; 1 ARG1 0; 1 ARG2 2; 3 ARG1 2; 4 ARG1 6; 4 loc 1",
            ["Tariffs|hit|$ 5 worth of goods"],
        ),
        (  # a title that starts before its "of"
            "Bank of Peru President Ann Lee",
            "NNP IN NNP NNP NNP NNP",
            "top 5; 2 compound 3; 3 compound 5; 4 compound 5; 0 compound 5",
            ["Ann Lee|is|Bank of Peru President"],
        ),
        (  # a phrase that goes on, with no edge to its preposition
            "Ann spent millions on trains",
            "NNP VBD NNS IN NNS",
            "top 1; 1 ARG1 0; 1 ARG2 2; 3 ARG2 4; 4 loc 0",
            ["Ann|spent|millions|on trains"],
        ),
        (  # a comparison whose "than" has no edge
            "Ann has more luck than Bo",
            "NNP VBZ JJR NN IN NNP",
            "top 1; 1 ARG1 0; 1 ARG2 3; 2 ARG1 3; 5 loc 0",
            ["Ann|has|more luck than Bo"],
        ),
        (  # a loose phrase before the subject
            "On Sundays Ann sells fish",
            "IN NNPS NNP VBZ NN",
            "top 3; 0 ARG2 1; 3 ARG1 2; 3 ARG2 4",
            ["Ann|sells|fish|On Sundays"],
        ),
        (  # a relative clause with no subject
            "Ann met Bo , who sells fish",
            "NNP VBD NNP , WP VBZ NN",
            "top 1; 1 ARG1 0; 1 ARG2 2; 5 ARG2 6",
            ["Ann|met|Bo", "Bo|sells|fish"],
        ),
        (  # a name that hangs from the wrong noun
            "The head at the time , Ann Lee",
            "DT NN IN DT NN , NNP NNP",
            "top 1; 0 BV 1; 2 ARG1 1; 2 ARG2 4; 3 BV 4; 6 compound 7; 7 appos 4",
            ["Ann Lee|is|The head at the time"],
        ),
        (  # a participle with nothing after it
            "The workers involved left",
            "DT NNS VBN VBD",
            "top 3; 0 BV 1; 2 ARG2 1; 3 ARG1 1",
            ["The workers involved|left|"],
        ),
        (  # a "not" with no edge
            "Ann told Bo not to sell it",
            "NNP VBD NNP RB TO VB PRP",
            "top 1; 1 ARG1 0; 1 ARG2 2; 1 ARG3 5; 5 ARG1 2; 5 ARG2 6",
            ["Ann|told|Bo|to sell it", "!Bo|not sell|it"],
        ),
    ],
)
def test_faults_of_the_parser(text, tags, edges, expected):
    assert written(tagged(text, tags, edges)) == expected


@pytest.mark.parametrize("is_split", [False, True])
def test_what_follows_a_colon_has_its_speaker(is_split):
    edges = "top 1; top 6; 1 ARG1 0; 1 ARG2 2; 6 ARG1 5"
    doc = tagged("Ann told Reuters : ' Prices fell . '", "NNP VBD NNP : `` NNS VBD . ''", edges)
    doc[4].is_sent_start = is_split
    assert [(f.mood, f.source and f.source.text) for f in facts(doc)] == [
        ("stated", None),
        ("reported", "Ann"),
    ]


@pytest.mark.parametrize(("link", "source"), [("and", "Ann"), (", but", None)])
def test_a_report_goes_on_until_the_writer_may_take_over(link, source):
    n = len(link.split())
    text, tags = f"Ann said Bo left {link} Cy stayed", f"NNP VBD NNP VBD {', ' * (n - 1)}CC NNP VBD"
    edges = f"top 1; top {n + 5}; 1 ARG1 0; 1 ARG2 3; 3 ARG1 2; {n + 5} ARG1 {n + 4}"
    last = facts(tagged(text, tags, edges))[-1]
    assert (last.relation, last.source and last.source.text) == ("stayed", source)


def test_a_word_that_was_left_out_lowers_the_score():
    edges = "top 1; 1 ARG1 0; 1 ARG2 2"
    (whole,) = facts(tagged("Ann saw Bo .", "NNP VBD NNP .", edges))
    (cut,) = facts(tagged("Ann saw Bo running", "NNP VBD NNP VBG", edges))
    assert cut.as_strings() == whole.as_strings() and cut.score < whole.score


def test_facts_are_the_same_whether_or_not_the_edges_were_read(en_dm):
    doc = en_dm("Dogs bark.\n\nThe  firm didn't sell the plant, Ann said. Was it wise?")
    for text in doc, *doc.sents, doc[1:9]:
        unread, read = text._.semantic_graph, text._.semantic_graph
        assert read.edges and unread.facts() == read.facts() and unread == read
    with pytest.raises(AttributeError, match="no attribute 'edge'"):
        doc._.semantic_graph.edge  # noqa: B018


def test_a_tag_outweighs_an_ending(en_dm):
    assert [fact.mood for fact in facts(en_dm("Bring your passport."))] == ["ordered"]


@pytest.fixture
def sent(en_dm):
    doc = en_dm("Critics say that the mayor, a lawyer, didn't send the council the plan on Friday.")
    return doc, next(fact for fact in facts(doc) if fact.relation == "didn't send")


def test_a_facts_parts(sent):
    _, fact = sent
    assert fact.as_strings() == ("the mayor", "didn't send", "the plan", "the council", "on Friday")
    assert [role for role, _ in fact.arguments] == ["recipient", "time"]
    assert (fact.negated, fact.mood, fact.source.text) == (True, "reported", "Critics")


def test_dicts_make_a_table_and_their_offsets_fit_the_text(sent):
    doc, fact = sent
    doc.ents = [Span(doc, 4, 5, "PERSON")]
    row = json.loads(json.dumps(fact.to_dict()))
    assert doc.text[row["object_start"] : row["object_end"]] == "the plan"
    assert (row["subject_type"], row["source_lemma"], row["time"]) == (
        "PERSON",
        "critic",
        "on Friday",
    )
    table = pandas.DataFrame(each.to_dict() for each in facts(doc))
    assert table.relation.tolist() == ["say", "is", "didn't send"]


def test_minimal_facts_say_one_thing_each(en_dm):
    doc = en_dm("The firm that Ann owns sold a shop for cash on Monday.")
    assert written(doc, minimal=True) == [
        "Ann|owns|The firm",
        "The firm|sold|a shop",
        "The firm|sold a shop for|cash",
        "The firm|sold a shop on|Monday",
    ]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("No senior official signed the letter.", [(0, 3), (4, 6)]),
        ("The mayor signed no letter.", [(0, 2), (3, 5)]),
        ("Lena Ortiz never signed it.", [(0, 2)]),
    ],
)
def test_merged_phrases_keep_their_negation(en_dm, text, phrases):
    doc = en_dm(text)
    before = written(doc)
    with doc.retokenize() as retokenizer:
        for start, end in phrases:
            retokenizer.merge(doc[start:end])
    assert written(doc) == before and before[0].startswith("!")


def test_layout_and_neighbours_change_nothing(en_dm):
    doc = en_dm("Dogs bark. The  firm did\nnot sell\nthe plant. Was it wise?")
    assert written(list(doc.sents)[1]) == written(doc)[1:2] == ["!The firm|did not sell|the plant"]
    assert facts(doc)[1].mood == "stated"


def test_a_doubtful_edge_lowers_the_score():
    sure, unsure = (graph_doc("Ann saw Bo", f"top 1; 1 ARG1 0; 1 ARG2 2 {s}") for s in (1, 0.45))
    assert facts(sure)[0].score > max(0.9, facts(unsure)[0].score + 0.05)


def test_a_long_list_gives_a_bounded_number_of_facts():
    n = 400
    links = [f"{i} conj {i + 1}" for i in range(2 * n) if i not in (n - 1, n)]
    edges = "; ".join([f"top {n}", f"{n} ARG1 0", f"{n} ARG2 {n + 1}", *links])
    assert len(facts(graph_doc("ann " * n + "likes" + " bo" * n, edges))) == 100


@pytest.mark.parametrize("seed", range(60))
def test_any_graph_gives_facts_inside_its_text(seed):
    rng = Random(seed)
    forms = "Ann 's is was not may to by of , “ ” ? said there in and sold Lyon if why".split()
    forms += "it May whether or according such as - than what ago up ( ) WHO aged who".split()
    tags = "NN NNP VB VBD VBN VBG JJ RB IN MD DT POS VBZ CD RP PRP".split()
    frames = "v:e-i-i v:e-i-h a:e-i p:e-i-i n:x named:x-c v_modal:e-h x:e-h-h neg:e-h a:i-h".split()
    labels = "ARG1 ARG1 ARG2 ARG2 ARG3 _and_c neg BV appos poss compound loc subord mwe".split()
    for _ in range(25):
        words, own = range(8), rng.choices(tags, k=8) if seed % 3 else None
        doc = Doc(EN.vocab, rng.choices(forms, k=8), tags=own)
        edges = [(rng.choice(words), rng.choice(words), rng.choice(labels)) for _ in range(9)]
        given = {word: rng.choice(frames) for word in words} if seed % 2 else {}
        spacy_sdp.set_graph(doc, edges, [rng.choice(words)], frames=given)
        for fact in facts(doc) + facts(doc, minimal=True):
            spans = [fact.subject, fact.object, fact.source, *(s for _, s in fact.arguments)]
            assert all(span is None or len(span) for span in spans) and fact.to_dict()
        assert doc._.semantic_graph.triples() is not None


def test_another_formalism_is_refused():
    with pytest.raises(SdpError, match="Facts are read from DM graphs"):
        facts(graph_doc("Dogs bark", "top 1; 1 ACT-arg 0"))


def test_a_corpus_becomes_one_graph_that_can_be_saved(en_dm, tmp_path):
    texts = ["The bank bought a rival.", "A bank bought the rival.", "She bought a rival."]
    found = [fact for doc in en_dm.pipe(texts) for fact in facts(doc)]
    graph = spacy_sdp.fact_graph(found)
    assert [(*ends, e["relation"], e["count"]) for *ends, e in graph.edges(data=True)] == [
        ("bank", "rival", "bought", 2)
    ]
    networkx.write_graphml(graph, tmp_path / "facts.graphml")
    assert not spacy_sdp.fact_graph(found, min_score=1)
    with pytest.raises(SdpError, match="Expected facts"):
        spacy_sdp.fact_graph([en_dm("Dogs bark.")])
