"""What is measured of every system. SuPar's environment imports this too."""

import gc
import json
import re
import resource
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

Figures = dict[str, float]

_MIN_SECONDS = 10


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_training(epoch: Callable[[], int]) -> Figures:
    """The median words a second of as many epochs as start within ten seconds."""
    speeds: list[float] = []
    deadline = time.perf_counter() + _MIN_SECONDS
    while (start := time.perf_counter()) < deadline:
        speeds.append(epoch() / (time.perf_counter() - start))
    return {"speed": median(speeds), "megabytes": peak_megabytes()}


def measure_parsing(
    parse: Callable[[Sequence[Any]], object],
    singles: Sequence[Any],
    bulk: Sequence[Any],
    watching: AbstractContextManager | None = None,
) -> Figures:
    """Parse no input twice. Start-up ends with the first result, and the caller knows its start."""
    parse(singles[:1])
    ready = time.time()
    gc.collect()  # or the sweep of all that was imported falls in some systems' pass by chance
    with watching or nullcontext():
        first_pass = seconds(partial(parse, bulk))
    latency = median(seconds(partial(parse, [each])) for each in singles[1:])
    megabytes = peak_megabytes()
    return {"seconds": first_pass, "latency": latency, "ready": ready, "megabytes": megabytes}


def report(figures: Figures) -> None:
    print(json.dumps(figures))


def peak_megabytes() -> float:
    """This process's own, where the system tells it."""
    status = Path("/proc/self/status")
    if status.exists() and (own := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return to_megabytes(int(own[1]))
    return to_megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def to_megabytes(max_rss: int) -> float:
    """On Linux, a process's `ru_maxrss` is at least what its parent held when it was started."""
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e6
