"""A progress bar for long runs, shown only on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

PATIENCE = 0.5  # seconds before the bar appears, so that short runs stay quiet


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done so far."""
    appears = time.monotonic() + PATIENCE
    bar = click.progressbar(length=total, label=label, file=sys.stderr)
    with ExitStack() as stack:

        def reach(done: int) -> None:
            if time.monotonic() >= appears and sys.stderr.isatty():
                if not bar.entered:
                    stack.enter_context(bar)
                bar.update(done - bar.pos)

        yield reach
        if bar.entered:
            reach(total)
