"""English function words. A DM graph has no parts of speech, so these tell verbs from the rest."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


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
NEGATIVE_NOUNS = _words("nobody none nothing neither")
NEGATIVE_DETERMINERS = _words("no neither")
FAIL = _words("fail failed failing fails")
CONJUNCTIONS = _words(", and but or")
NEVER_PREDICATES = NEGATIONS | SUBORDINATORS | _words("a an the")
