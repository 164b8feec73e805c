"""English function words, and the classes of words that bear on whether a clause is asserted."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _inflected(text: str) -> frozenset[str]:
    """With each word's regular endings, and some that it doesn't have, since lemmas may lack."""
    stems = [
        (word, word.removesuffix("e"), word + word[-1], word[:-1] + "i") for word in text.split()
    ]
    endings = [(word, word + "s") for word, *_ in stems]
    endings += [(stem + "ed", stem + "ing") for each in stems for stem in each[1:]]
    endings += [(bare + "es", with_i + "es") for _, bare, _, with_i in stems]
    endings += [(word + "ing", word) for word, *_ in stems]
    return frozenset(form for pair in endings for form in pair)


PREPOSITIONS = _words(
    "aboard about above according across after against ago along alongside amid among amongst"
    " around as at atop before behind below beneath beside besides between beyond by concerning"
    " despite down during except excluding following for from in including inside into like near"
    " next of off on onto opposite out outside over past per plus regarding round since than"
    " through throughout till to toward towards under underneath unlike until up upon versus via"
    " with within without worth"
)
SUBORDINATORS = _words(
    "although and because but if lest once or so though unless when whenever where whereas wherever"
    " whether while whilst why yet"
)
PARTICLES = _words("apart aside away back forward together") | PREPOSITIONS - _words("by than")
MODALS = _words("ca can could may might must ought sha shall should will wo would 'd 'll")
COPULAS = _words("am are be been being is was were 'm 're 's")
GET = _words("get gets getting got gotten")
# What stands before a verb, and not before a preposition or an adjective of a noun.
BEFORE_VERBS = _words("to who that which i you he she we they") | COPULAS
NEGATIONS = _words("never not n't neither nor")
# A "not" before these denies only them: "not long ago".
UNDENYING = _words("only just long surprisingly least")
NEGATIVE_NOUNS = _words("nobody none nothing neither")
NEGATIVE_DETERMINERS = _words("no neither")
FAIL = _words("fail failed failing fails")
CONJUNCTIONS = _words(", and but or")
NEVER_PREDICATES = NEGATIONS | SUBORDINATORS | _words("a an the then else")

AUXILIARIES = COPULAS | MODALS | _words("do does did have has had having 've")
FINITE = AUXILIARIES - _words("be been being having")
TENSED = _words("VBD VBZ VBP")  # tags
ARTICLES = _words("a an the")
TO = _words("to na ta")  # as in "gonna" and "gotta"
# What may stand, with no edge of its own, at the start of a clause.
CLAUSE_OPENERS = AUXILIARIES | _words("that to it there whether if for what when where why how")
QUOTES = _words("\" ' `` '' ` “ ” ‘")
BREAKS = _words(", ; : ( [ -- — – -lrb-")
SENTENCE_ENDS = _words(". ? ! ;")
PAUSES = BREAKS | SENTENCE_ENDS | _words(") ] -rrb- ... …")
FILLERS = _words("uh um er erm")
CONTENT = _words("NN NNS NNP NNPS JJ JJR JJS CD")  # tags
# What may stand, with no edge of its own, between a phrase and the word that it follows.
JOINING = CLAUSE_OPENERS | PARTICLES | QUOTES | FILLERS | _words("by than who which and or -")
INDEFINITES = _words(
    "anyone anybody anything someone somebody something everyone everybody everything those one"
    " ones people thing things way lot"
)
DENIALS = NEGATIONS | FAIL | _inflected("no deny refuse decline neglect unable forgot")
WH_WORDS = _words("who whom whose which what where when why how")
# An -ing form after these has the subject of the main clause.
SHARING_SUBJECT = _words("after before by while when without upon on despite since")
# These have no subject, whatever the main clause's is.
DANGLING = PREPOSITIONS | _words(
    "given based compared considering speaking granted depending beginning starting judging barring"
)
# What coordinated subjects or objects do only together.
JOINT = _inflected("meet merge marry combine collide unite differ disagree clash") | {"met"}
CONTRASTING = _words("although though while whilst whereas however")
EXCEPTING = _words("but except save")
PRONOUNS = _words(
    "i me you he him she her it we us they them this that these those who whom which what"
    " my your his its our their whose"
)
# Before a preposition or a conjunction, these change what it says: "only in May", "even if".
LIMITING = _words("even only just partly possibly perhaps shortly")
APPROXIMATING = _words("about around approximately roughly nearly almost")
DEGREES = _words("very so too quite really more most less")
BOTH = _words("both either")
QUANTIFIERS = _words("many some several other various certain most few")
ABSTRACT = (
    "tion",
    "sion",
    "ment",
    "ity",
    "ness",
    "ance",
    "ence",
    "ism",
    "est",
    "ship",
    "ing",
)  # endings
# What these are "in" is no place: "a stake in Acme".
SHARES = _inflected("stake share role drop rise gain fall decline increase change faith trust")
QUANTITIES = _inflected(
    "dozen hundred thousand million score lot group set series pair couple handful batch round body"
    " class kind sort type form variety range percent"
) | {"%"}
CIRCUMSTANCES = _words("time way reason manner extent")
RANKS = _words("only first second third last next most least own")
SEVERAL = _words("two three four five six seven eight nine ten")
OBJECTS = _words("me him her us them")
SUBJECTS = _words("i you he she we they")
RELATIVE_PRONOUNS = _words("who which that")
DO = _words("do does did")
# A relative clause on a noun with one of these says which are meant, and nothing of them all.
RESTRICTING = _words(
    "only any all every no whatever whichever anything everything nothing same first last"
)

_WEEK = "monday tuesday wednesday thursday friday saturday sunday"
WEEKDAYS = _words(_WEEK)
TIMES = _inflected(
    "second minute hour day night morning afternoon evening week weekend month quarter year decade"
    f" century {_WEEK}"
) | _words(
    "january february march april may june july august september october november december spring"
    " summer autumn winter noon midnight dawn today tonight tomorrow yesterday now then later"
    " earlier recently soon"
)
PLACES = _inflected(
    "area bank building camp centre center city coast country district factory field forest garden"
    " home hospital hotel house island kitchen lake market mountain office park region river road"
    " room school sea shop station street town valley village world"
) | _words("here there abroad north south east west")
# A name after one of these and "of" is its own: "the city of Lima".
SETTLEMENTS = _words("city town village state province island port county")
LOCATING = _words("in at on across around over throughout within")
ALWAYS_LOCATING = _words("near inside outside beside behind beneath aboard atop")
TIMING = _words("in on at by for from to since over within around through throughout between")
ALWAYS_TIMING = _words("after before during until till since when while whenever ago")
# After "by", these say how or how much, and not who.
MEANS = _words(
    "accident chance mistake design default hand force law air sea land rail road bus car train"
    " plane boat ship truck mail post email phone telephone fax cheque check half"
)
MEASURES = _inflected("percent point cent dollar euro pound degree inch metre meter mile third") | {
    *"%$£€",
    "feet",
}
TITLES = _words(
    "president minister secretary chancellor premier governor gov. senator sen. representative rep."
    " mayor judge justice chairman chairwoman director professor prof. king queen prince princess"
    " emperor pope bishop general gen. admiral colonel col. captain capt. ambassador commissioner"
    " speaker coach archbishop cardinal rabbi imam rev. reverend officer inspector sergeant sgt."
    " detective lieutenant lt. commander sheriff chief leader spokesman spokeswoman manager"
    " executive attorney congressman congresswoman councillor chair constable superintendent"
    " editor administrator marshal nominee candidate principal coroner prosecutor"
    " mp msp mep ceo cfo pm sen rep gov prof democrat republican undersecretary treasurer"
)

ROLES = TITLES | _words("head owner founder author member son daughter wife husband")
# No person's name ends in one of these.
BODIES = _words(
    "corp. corp inc. inc co. ltd. ltd plc group company motors assembly committee council"
    " department office board association institute university college hospital school election"
    " factory hotel street road island county stadium airport centre center award cup bank court"
    " corps law act ministry museum library church party union society academy federation republic"
    " bridge"
)
# What each makes of the name before its hyphen: "Boston-based", "Acme-owned".
ORIGINS = {"based": "in", "born": "in"} | dict.fromkeys(
    _words("led owned backed run funded controlled sponsored"), "by"
)
# These are done or undergone, and not had: "Ann's decision".
DEEDS = _inflected(
    "decision retirement resignation arrival departure death birth return visit attention"
    " appointment election failure refusal absence removal dismissal arrest strike header shot"
    " move use part behalf sake end time way sale purchase attempt mistake action"
)
# Everything has these, so they say nothing without their value: "Ann's name".
ATTRIBUTES = _inflected(
    "name life past future age size value price cost nature aim goal objective purpose method"
    " growth standpoint"
)
# These say nothing without whose it is.
RELATIVES = _inflected(
    "husband wife partner friend son daughter father mother brother sister cousin uncle aunt"
    " girlfriend boyfriend colleague teammate neighbour neighbor rival ally successor predecessor"
)
# Each makes a set phrase with its preposition, and so is no object.
SET_PHRASES = frozenset(
    tuple(pair.split("_"))
    for pair in _words(
        "in_terms in_time in_fact in_addition in_part in_general in_particular in_turn"
        " in_case in_order in_keeping in_line in_connection in_accordance in_return in_exchange"
        " in_spite in_response for_example for_instance of_course on_behalf on_average at_all"
    )
)
# Each noun is one with its verb: "takes place", "gave way".
_TAKE, _GIVE = _words("take takes took taken taking"), _words("give gives gave given giving")
IDIOMS = dict.fromkeys(_words("place part effect hold advantage care"), _TAKE)
IDIOMS |= dict.fromkeys(_words("way rise birth"), _GIVE)

POSSIBLE_MODALS = _words("may might could can ca would 'd")
OBLIGING_MODALS = _words("must should ought shall has have had got need needs")
HEDGES = _words(
    "perhaps maybe possibly probably likely unlikely possible impossible apparently presumably"
    " hopefully potentially likelihood possibility chance chances risk unclear uncertain"
)
# Nobody is ordered to do these, so a "must" before them is a guess.
STATES = _words("know feel think wonder seem mean exist hurt cost")
FUTURE = _words("will 'll wo expected going")
HEARSAY = _words("allegedly reportedly supposedly purportedly")
CONDITIONS = _words("if unless provided providing assuming")
# Verbs, adjectives and nouns, by what they make of the clause that they take.
WANTING = _inflected(
    "want wish hope plan intend aim try attempt seek need promise agree decide offer vow pledge"
    " threaten prefer like love propose prepare refuse decline recommend resolve design strive"
    " struggle vote commit apply campaign plot rush scramble wait long yearn aspire pray mean"
) | _words("sought meant willing eager ready keen determined anxious desperate")
WANTING |= _words("effort efforts decision proposal deal agreement")
ORDERING = _inflected(
    "ask tell order urge require instruct command demand advise call encourage invite beg warn"
    " lobby press pressure petition implore plead"
) | {"told"}
DEMANDING = _inflected("urge demand request order")  # even with "that"
# In the past tense, these say that it was done.
ENABLING = _words(
    "allowed enabled led convinced persuaded prompted prompting"
    " compelled inspired drove driven spurred"
)
# Whoever is thanked or fined "for" a deed has done it.
JUDGING = _inflected(
    "thank praise laud commend honour honor blame criticise criticize condemn arrest jail fine"
    " punish sentence sack fire suspend ban"
) | _words("forgive forgave forgiven")
# Whoever is hired or paid "to" do a deed is the one to do it.
ENGAGING = _inflected("appoint nominate hire elect recruit select employ name") | _words(
    "pay pays paid paying send sends sent sending"
)
CALLING = _inflected("call")
# An infinitive after these, or with one of the outcomes, says what came of it and not what for.
CHANGING = _inflected("rise fall grow climb jump drop soar surge slip gain recover wake") | _words(
    "rose risen fell fallen grew grown woke"
)
OUTCOMES = _words("become total")
# With "I", "we" or "you" and no clause, these only hedge: "as I understand it".
HEDGING = _words("understand see know mean think believe suppose guess imagine recall remember say")
# With "no", these vouch for their clause: "no doubt that".
DOUBTS = _words("doubt question secret wonder surprise coincidence accident denying matter")
# The writer doesn't vouch for the clause after these nouns.
CLAIMS = _inflected(
    "claim belief allegation accusation assertion assumption idea notion theory rumour rumor"
    " suggestion speculation suspicion fear myth worry concern hope"
)
SAYING = _inflected("say report believe think claim allege rumour rumor accuse suspect") | _words(
    "said thought"
)
ACCUSING = _inflected("accuse suspect")
TELLING = _inflected("tell ask warn remind assure inform") | {"told"}
SPEAKING = (
    TELLING
    | _inflected("say add write explain argue insist admit claim state note reply comment continue")
    | _inflected("report declare announce tweet recall conclude shout whisper cry answer")
    | _inflected("contend assert allege acknowledge concede testify")
    | _words("said wrote written")
)
# To deny these is to deny their clause: "doesn't think that it works".
OPINING = _inflected("think believe expect suppose feel") | _words("thought felt")
LINKING = _inflected("feel look sound stay") | {"felt"}
LETTING = _inflected("let have watch") | {"has", "had"}
# These say nothing without an object.
INCOMPLETE = (
    AUXILIARIES
    | OPINING
    | TELLING
    | _inflected("state add note claim explain admit argue insist recall")
    | _inflected("say mean know guess see seem want make take give include become")
    | _words("said meant knew saw made took gave became")
)
PREVENTING = _inflected("prevent stop keep bar ban prohibit block") | {"kept"}
IMPLYING = _inflected("mean turn result effect point emerge") | {"meant"}
REQUIRING = _inflected("require requirement recommendation") | _words(
    "crucial essential important necessary vital"
)
USING = _inflected("use")
NAMING = _inflected("call name dub label nickname")
# Their first object is what the second describes: "made | her | a star".
DESCRIBING = NAMING | _inflected("make consider regard deem declare elect appoint") | {"made"}
ENSURING = _inflected("ensure")
MAKING = _words("make makes making made")
DENYING = _inflected("deny refuse decline neglect") | {"unable", "forgot"}
HOPING = _inflected("hope wish prefer propose recommend")  # these want even a clause with "that"
FACTIVE = _inflected("know realize realise recognize recognise regret remember notice forget learn")
FACTIVE |= _words(
    "knew known aware forgot forgotten glad sorry happy pleased proud surprised surprising lucky"
    " fortunate delighted thrilled honoured honored grateful sad shocked disappointed embarrassed"
)
FACTIVE |= _inflected("love hate ignore overlook resent")
# These take their clause for true: the factive ones always, and the rest unless negated.
_ASSERTING_VERBS = _inflected(
    "begin start continue stop manage happen keep remain become come go use help make cause force"
    " prove know realize realise regret remember discover notice enjoy finish leave choose tend see"
    " hear serve end turn elect opt cease proceed dare bother learn spend"
)
_ASSERTING_FORMS = _words(
    "began begun chose chosen kept became came went made knew known left saw seen heard clear true"
    " spent able fact reason reasons glad sorry aware"
)
ASSERTING = FAIL | GET | COPULAS | _ASSERTING_VERBS | _ASSERTING_FORMS
