"""Getting a corpus's files from a pinned commit, which Weasel's own git assets can't do."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from spacy_sdp.core import SdpError

ASSETS, CONVERTED = Path("assets"), Path("corpus")


@dataclass(frozen=True)
class Upstream:
    """Files in a git repository, which go to `assets/<folder>`."""

    folder: str
    pin: str  # OWNER/NAME@COMMIT on GitHub, or URL@COMMIT
    patterns: tuple[str, ...]
    subfolder: str = ""
    is_flattened: bool = False  # whether the files leave their folders behind

    @property
    def url(self) -> str:
        return urljoin("https://github.com/", self.pin.rpartition("@")[0])


def fetch(upstream: Upstream, source: str) -> None:
    """Put the files in assets/, from a folder in `source` if that is given."""
    if source:
        copy(upstream, Path(source, upstream.folder).expanduser(), ASSETS / upstream.folder)
    else:
        download(upstream, ASSETS / upstream.folder)


def download(upstream: Upstream, target: Path) -> None:
    """Check out only the corpus's files, at its pinned commit."""
    patterns = [str(PurePosixPath("/", upstream.subfolder, each)) for each in upstream.patterns]
    with TemporaryDirectory() as checkout:
        for command in (
            ["init", "--quiet"],
            ["remote", "add", "origin", upstream.url],
            ["sparse-checkout", "set", "--no-cone", *patterns],
            ["fetch", "--depth=1", "--filter=blob:none", "origin", upstream.pin.rpartition("@")[2]],
            ["checkout", "--quiet", "FETCH_HEAD"],
        ):
            if subprocess.run(["git", "-C", checkout, *command]).returncode:
                raise SdpError(
                    f"Couldn't fetch {upstream.url}. To use a copy of it, put that in a folder as "
                    f"{upstream.folder}/ and add --vars.source FOLDER."
                )
        copy(upstream, Path(checkout, upstream.subfolder), target)


def copy(upstream: Upstream, source: Path, target: Path) -> None:
    """Copy the corpus's files from a folder that is laid out as upstream, or as assets/ is."""
    found = {pattern: sorted(source.glob(pattern)) for pattern in upstream.patterns}
    if upstream.is_flattened:
        found = {key: paths or [*source.glob(Path(key).name)] for key, paths in found.items()}
    if missing := [pattern for pattern, paths in found.items() if not paths]:
        raise SdpError(f"{source} has no {missing[0]}. It should be a copy of {upstream.url}.")
    for path in (path for paths in found.values() for path in paths if path.is_file()):
        destination = target / (path.name if upstream.is_flattened else path.relative_to(source))
        destination.parent.mkdir(parents=True, exist_ok=True)
        if path.resolve() != destination.resolve():
            shutil.copyfile(path, destination)
