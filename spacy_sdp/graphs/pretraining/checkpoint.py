"""All that a run needs to go on: its step, its model and its optimizer's moments."""

from pathlib import Path
from typing import Any

import srsly
from thinc.api import Model, Optimizer, to_numpy

from spacy_sdp.core import FormatError, SdpError
from spacy_sdp.files.streams import atomic_binary_output


def save_checkpoint(path: Path, step: int, stamp: str, model: Model, optimizer: Optimizer) -> None:
    places = {owner: place for place, owner in enumerate(_owners(model))}
    moments = [
        (places[key[0]], key[1], n, to_numpy(optimizer.mom1[key]), to_numpy(optimizer.mom2[key]))
        for key, n in optimizer.nr_update.items()
        if key in optimizer.mom1
    ]
    saved = {"step": step, "stamp": stamp, "model": model.to_bytes(), "moments": moments}
    with atomic_binary_output(path) as output:
        output.write(srsly.msgpack_dumps(saved))


def load_checkpoint(path: Path, stamp: str, model: Model, optimizer: Optimizer) -> int:
    """Restore a run with the same `stamp`, and return the number of steps that it has made."""
    try:
        saved: Any = srsly.msgpack_loads(path.read_bytes())
        is_same = saved["stamp"] == stamp
    except (ValueError, KeyError, TypeError) as error:
        raise FormatError("the checkpoint is damaged; delete it to start again", path) from error
    if not is_same:
        raise SdpError(f"{path} is from other settings or text. Delete it, or use another folder.")
    model.from_bytes(saved["model"])
    owners = _owners(model)
    for place, name, n_updates, first, second in saved["moments"]:
        key = owners[place], name
        optimizer.nr_update[key] = n_updates
        optimizer.mom1[key], optimizer.mom2[key] = map(model.ops.xp.array, (first, second))
    for _ in range(saved["step"]):
        optimizer.step_schedules()
    return saved["step"]


def _owners(model: Model) -> list[int]:
    """The ids by which the optimizer knows the layers. They differ in every process."""
    return [id for node in model.walk() for id in (node.id, *(shim.id for shim in node.shims))]
