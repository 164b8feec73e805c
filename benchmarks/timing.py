"""What is measured of every system. SuPar's environment imports this too."""

import json
import resource
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

Parse = Callable[[Sequence[Any]], int]  # parses the inputs, and gives their number of words

_N_SINGLE = 25
_MIN_SECONDS = 10


def words_per_second(work: Callable[[], int]) -> float:
    """The median of as many rounds as start within ten seconds."""
    speeds: list[float] = []
    deadline = time.perf_counter() + _MIN_SECONDS
    while (start := time.perf_counter()) < deadline:
        speeds.append(work() / (time.perf_counter() - start))
    return median(speeds)


def measure_parsing(parse: Parse, inputs: Sequence[Any]) -> None:
    """Print the figures. Start-up ends with the first result, and the caller knows its start."""
    parse(inputs[:1])
    ready = time.time()
    latencies = []
    for each in inputs[1 : 1 + _N_SINGLE]:
        start = time.perf_counter()
        parse([each])
        latencies.append(time.perf_counter() - start)
    speed = words_per_second(lambda: parse(inputs))
    report(speed=speed, latency=median(latencies), ready=ready)


def report(**figures: float) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps(figures | {"megabytes": to_megabytes(peak)}))


def to_megabytes(max_rss: int) -> float:
    """On Linux, a process's peak is at least what its parent held when it was started."""
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e6
