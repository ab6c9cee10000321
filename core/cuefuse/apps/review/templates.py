"""Fills the templates. A page is one file, with its styles, scripts and pictures inside."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cuefuse.apps.review.standing import Standing
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import clock


@dataclass(frozen=True)
class Place:
    """Where a page stands among those of its folder, as addresses and a count from 1."""

    index_url: str | None = None
    previous: str | None = None
    next: str | None = None
    number: int = 1
    total: int = 1


@dataclass(frozen=True)
class Row:
    """A recording in an index. `progress` is that of its analysis, while that runs."""

    id: str
    url: str | None
    standing: Standing | None = None
    model: str = ""
    to_teach: float | None = None
    progress: tuple[str, float | None] | None = None
    problem: str = ""
    has_faulty_labels: bool = False

    @property
    def is_done(self) -> bool:
        return bool(self.standing and self.standing.share == 1)


def in_natural_order(recordings: Iterable[Recording]) -> list[Recording]:
    """With part 2 before part 10, in whatever case."""

    def key(recording: Recording) -> list[str | int]:
        return [int(run) if n % 2 else run for n, run in enumerate(re.split(r"(\d+)", recording.id.casefold()))]

    return sorted(recordings, key=key)


def filled(template: str, **values: Any) -> str:
    page = _templates().get_template(template).render(nonce=secrets.token_urlsafe(16), **values)
    return page.encode(errors="replace").decode()  # a file's name need not be valid Unicode


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("cuefuse.apps.review", "page"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["clock"] = clock
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    return environment
