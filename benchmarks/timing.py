"""Best-of-several timing, and Markdown rows."""

import time
from collections.abc import Callable
from typing import Any

from sympy.core.cache import clear_cache


def best(job: Callable[[], Any], seconds: float = 2.0, most: int = 200) -> tuple[float, Any]:
    """The shortest time of as many runs as fit in `seconds`, and the job's result. SymPy's cache starts empty."""
    times: list[float] = []
    while sum(times) < seconds and len(times) < most:
        clear_cache()
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{max(0, 2 - len(str(int(seconds * 1000))) + (seconds < 0.001))}f}"


def header(*titles: str) -> None:
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
