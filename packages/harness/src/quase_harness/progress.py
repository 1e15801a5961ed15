"""Progress and notes, on standard error: bars on a terminal, occasional lines in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

Advance = Callable[[float], None]

_SECONDS_BETWEEN_LINES = 30
_SECONDS_WORTH_A_LINE = 0.5
_label = ContextVar("label", default="Working")
_detail = ContextVar("detail", default="")


def note(message: str) -> None:
    console.print(message)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 60 else str(timedelta(seconds=round(seconds)))


def detail(text: str) -> None:
    """Show this beside the current bar."""
    _detail.set(f" ({text})")


@contextmanager
def step(label: str) -> Iterator[None]:
    """Name the work that the bars inside belong to, and report its end."""
    token, start = _label.set(label), time.monotonic()
    try:
        yield
    finally:
        _label.reset(token)
    if (seconds := time.monotonic() - start) >= _SECONDS_WORTH_A_LINE:
        console.print(f"{label}: done in {seconds:.1f} s", style="dim")


@contextmanager
def bar(total: float, already: float = 0) -> Iterator[Advance]:
    """Yields a function to call with each amount of work done."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("left"),
    )
    live = console.is_terminal or console.is_jupyter
    with Progress(*columns, console=console, transient=True, refresh_per_second=2, disable=not live) as bars:
        _detail.set("")
        task = bars.add_task(_label.get(), total=total)
        bars.update(task, completed=already)
        start = last_line = time.monotonic()

        def advance(amount: float) -> None:
            nonlocal last_line
            bars.update(task, advance=amount, description=_label.get() + _detail.get())
            now, done = time.monotonic(), bars.tasks[0].completed
            if not live and done > already and now - last_line > _SECONDS_BETWEEN_LINES:
                left = timedelta(seconds=round((now - start) * max(0, total - done) / (done - already)))
                note(f"{_label.get()}: {done / total:.0%}, {left} left{_detail.get()}")
                last_line = now

        yield advance
