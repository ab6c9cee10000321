"""Long jobs say how far they are, and bars show it on a terminal when someone has asked for them."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

Callback = Callable[[str, float | None], None]
"""Hears the description of a task, and the share of it that is done if that is known."""

_shown: "list[Progress]" = []
_listener: ContextVar[Callback | None] = ContextVar("listener", default=None)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show bars on standard error, if that is a terminal or a notebook, for whatever runs inside the block."""
    if _shown or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    timing = (progress.TaskProgressColumn(), progress.TimeElapsedColumn())
    with progress.Progress(
        *columns, *timing, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:
        _shown.append(bars)
        try:
            yield
        finally:
            _shown.clear()


@contextmanager
def reported_to(listener: Callback) -> Iterator[None]:
    """Tell the listener of the tasks that this block starts, in place of any bars. It may raise to stop them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes how much of the total is done."""
    if listener := _listener.get():
        listener(description, None)
        yield lambda done: listener(description, min(max(done / total, 0), 1) if total else None)
        listener(description, 1)
        return
    if not _shown:
        yield lambda done: None
        return
    bars = _shown[0]
    bar = bars.add_task(description, total=total)
    try:
        yield lambda done: bars.update(bar, completed=done)
    finally:
        bars.remove_task(bar)


def counted(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    with task(description, total) as advance:
        for done, item in enumerate(items, 1):
            yield item
            advance(done)
