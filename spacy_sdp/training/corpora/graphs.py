"""The corpora of graphs."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from spacy_sdp.core import SdpError
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs import DEFAULT_KEY, Sentence, formats
from spacy_sdp.training.configs import Overrides
from spacy_sdp.training.corpora.sources import ASSETS, CONVERTED, Upstream

Splits = dict[str, Iterable[Sentence]]  # "train", "dev", then the test sets


@dataclass(frozen=True)
class Corpus:
    upstream: Upstream | None  # None if users bring the files
    split: Callable[[Path], Splits]
    graph_key: str
    lang: str = "en"
    allow_cycles: bool = False
    has_text: bool = False  # whether its files keep the spacing of the raw text

    @property
    def overrides(self) -> Overrides:
        """What a parser's config needs for this corpus."""
        parser = {"graph_key": self.graph_key, "allow_cycles": self.allow_cycles}
        settings = {f"components.semantic_parser.{name}": value for name, value in parser.items()}
        return {"nlp.lang": self.lang, **settings}


_ERG = "delph-in/erg@af1a9d13767d7730576c899c74804682879936f6"
NEWS = [f"wsj{section:02}" for section in range(1, 20) if section not in (13, 16)]
WIKIPEDIA = [f"ws{part}" for part in range(201, 212)]
DIALOGUE_AND_EMAIL = ["vm6", "vm13", "vm31", "ecoc", "ecos"]
TEST_SUITES = ["csli", "fracas", "mrs", "trec"]
# Travel writing, fiction, essays and everyday sentences: scarce, so en_dm sees them twice an epoch.
PROSE = ["hike", "ps", "tg", "sh-spec", "ntucle", "pest", "handp12", "rtc000", "rtc001"]
REDWOODS_TESTS = {
    "wsj21": ["wsj21"],
    "bcs": ["bcs"],
    "travel": ["jhk", "psk", "tgk"],
    "wikipedia": ["ws213", "ws214"],
    "email": ["ecpr"],
    "dialogue": ["vm32"],
}
_ALL_GENRES = NEWS + WIKIPEDIA + DIALOGUE_AND_EMAIL + TEST_SUITES + PROSE * 2
_ALL_GENRES_DEV = ["wsj20", "jhu", "psu", "tgu", "ws212"]
HELD_OUT = ["wsj00", *_ALL_GENRES_DEV, *chain(*REDWOODS_TESTS.values())]


def _read(paths: Iterable[Path]) -> Iterator[Sentence]:
    for path in paths:
        yield from formats.read(path)


def _split_redwoods(folder: Path, profiles: dict[str, list[str]]) -> Splits:
    gold = folder / "tsdb" / "gold"
    return {split: _read([gold / name for name in names]) for split, names in profiles.items()}


def redwoods(**profiles: list[str]) -> Corpus:
    names = sorted({name for split in profiles.values() for name in split})
    upstream = Upstream("erg", _ERG, tuple(f"tsdb/gold/{name}/*" for name in names))
    return Corpus(upstream, partial(_split_redwoods, profiles=profiles), "dm", has_text=True)


def _split_ldc(folder: Path, formalism: str) -> Splits:
    """The split of SemEval-2015: an id's second and third digits are its section, and 20 is dev."""

    def find(name: str) -> Path:
        if path := min(folder.rglob(name), default=None):
            return path
        raise SdpError(f"{name} is not in {folder}. Copy it there from LDC2016T10.")

    train = find(f"en.{formalism}.sdp")
    return {
        "train": (s for s in formats.read(train) if (s.id or "")[1:3] != "20"),
        "dev": (s for s in formats.read(train) if (s.id or "")[1:3] == "20"),
        "id": formats.read(find(f"en.id.{formalism}.sdp")),
        "ood": formats.read(find(f"en.ood.{formalism}.sdp")),
    }


def _split_trial(folder: Path, formalism: str) -> Splits:
    bounds = {"train": (0, 130), "dev": (130, 150), "test": (150, None)}
    path = folder / f"{formalism}.sdp"
    return {split: islice(formats.read(path), *bounds[split]) for split in bounds}


def _split_ewt(folder: Path) -> Splits:
    splits = ("train", "dev", "test")
    return {split: formats.read(folder / f"en_ewt-ud-{split}.conllu") for split in splits}


def _split_semeval16(folder: Path) -> Splits:
    train: Iterable[Sentence] = _read(paths := sorted(folder.glob("train/*.conll")))
    dev = list(_read(sorted(folder.glob("validation/*.conll"))))
    if not paths:
        print(f"{folder} has no train/: training on 9 in 10 validation sentences.", file=sys.stderr)
        train, dev = [sentence for i, sentence in enumerate(dev) if i % 10], dev[::10]
    tests = {
        name: formats.read(folder / "test" / f"{name}.test.conll") for name in ("news", "text")
    }
    return {"train": train, "dev": dev, **tests}


def _split_own(path: Path) -> Splits:
    """As its files say, if they include a `train` and a `dev`. Otherwise the last two tenths are
    held out, in which the sentences of a document stay together."""
    files = defaultdict(list)
    for file in corpus_files(path):
        files[file.name.partition(".")[0]].append(file)
    if {"train", "dev"} <= files.keys():
        return {split: _read(own) for split, own in files.items()}
    sentences = list(_read(corpus_files(path)))
    if not (n := len(sentences) // 10):
        raise SdpError(f"{path} has too few sentences to split. Give it a train and a dev file.")
    return {"train": sentences[: -2 * n], "dev": sentences[-2 * n : -n], "test": sentences[-n:]}


_DYNGL = "LiBinNLP/DynGL@9465abf1be1c5c0a99fa20e1301c1a3e71944b29"
_TRIAL_FILES = "DM/dm.sdp", "PAS/pas.sdp", "PSD/psd.sdp"
_TRIAL = Upstream("sdp-trial", _DYNGL, _TRIAL_FILES, "data/sdp/trial", is_flattened=True)
_UD = "UniversalDependencies/UD_English-EWT@15d613d8447b3478787d4c278730a1e48a945efb"
EWT = Upstream("ud-ewt", _UD, ("*.conllu",))
_SCIR = "HIT-SCIR/SemEval-2016@921da4871874b9aa2adea3ab6b9b2c754ea78a16"
_SEMEVAL16 = Upstream("semeval2016", _SCIR, ("*/*.conll",))
_FORMALISMS = ("dm", "pas", "psd")

CORPORA = {
    "redwoods": redwoods(train=NEWS, dev=["wsj20"], wsj21=["wsj21"], bcs=["bcs"]),
    "redwoods-all": redwoods(train=_ALL_GENRES, dev=_ALL_GENRES_DEV, **REDWOODS_TESTS),
    **{f"ldc-{key}": Corpus(None, partial(_split_ldc, formalism=key), key) for key in _FORMALISMS},
    **{
        f"trial-{key}": Corpus(_TRIAL, partial(_split_trial, formalism=key), key)
        for key in _FORMALISMS
    },
    "ewt": Corpus(EWT, _split_ewt, "eud", allow_cycles=True, has_text=True),
    "semeval16": Corpus(_SEMEVAL16, _split_semeval16, "semeval16", lang="zh"),
}


def find(name: str) -> Corpus:
    """A known corpus, or else the user's own file or folder of that name in assets/."""
    if name in CORPORA:
        return CORPORA[name]
    if name in ("", "..") or Path(name).name != name or not (ASSETS / name).exists():
        raise SdpError(
            f"There is no corpus {name!r}. Choose from {', '.join(CORPORA)}; or put your own file "
            f"or folder in {ASSETS}/, and give its name there."
        )
    return Corpus(None, lambda assets: _split_own(assets / name), DEFAULT_KEY)


def convert(name: str, assets: Path) -> None:
    corpus = find(name)
    folder = assets / (corpus.upstream.folder if corpus.upstream else "")
    if not folder.is_dir():
        raise SdpError(f"There is no {folder}. Run the fetch command first.")
    for split, sentences in corpus.split(folder).items():
        path = CONVERTED / name / f"{split}.spacy"
        formats.write(sentences, path)
        print(f"Wrote {path}")
