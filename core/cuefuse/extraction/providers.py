"""Which extractors can give a track, and in which order they are tried."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import cast

from pydantic import ValidationError

from cuefuse.base.errors import CuefuseError
from cuefuse.plugin.entry import BUILT_IN, Entry
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Gives, Needs

log = logging.getLogger(__name__)


class Providers:
    """The extractors that a pipeline names (None for one that it turns off), and all others with their defaults.

    Installing a package never changes a result: its extractor replaces a built-in one only where a pipeline names it.
    """

    def __init__(self, registry: Registry, named: Mapping[str, Extractor | None] | None = None) -> None:
        self.registry = registry
        self.named = dict(named or {})
        self._defaults: dict[str, Extractor | None] = {}
        self._found: dict[str, list[tuple[Extractor, str]]] = {}

    def _default(self, entry: Entry) -> Extractor | None:
        if entry.full_name not in self._defaults:
            self._defaults[entry.full_name] = None
            try:
                with as_plugin_error(f"extractor {entry.name!r}"), suppress(ValidationError):  # some have no defaults
                    plugin = cast(type[Extractor], entry.load())
                    other = self.named.get(plugin.settings_from or "")
                    extractor = plugin(**other.model_dump(include=set(plugin.model_fields)) if other else {})
                    extractor.provides()
                    self._defaults[entry.full_name] = extractor
            except CuefuseError as error:
                if entry.package == BUILT_IN:
                    raise
                log.warning("%s: %s", entry.package, error)
        return self._defaults[entry.full_name]

    def _unnamed(self, track: str, *, built_in: bool) -> list[Extractor]:
        entries = [
            entry
            for entry in self.registry.of_kind("extractor")
            if (entry.package == BUILT_IN) == built_in
            and (entry.provides is None or track in entry.provides)
            and self.named.get(entry.name) is None
            and self.named.get(entry.full_name) is None
        ]
        return _giving(track, filter(None, map(self._default, entries)))

    def _all(self, track: str) -> list[tuple[Extractor, str]]:
        """Each with the name that finds it."""
        if track not in self._found:
            named = _giving(track, filter(None, reversed(self.named.values())))  # of two, the later one wins
            found = named + self._unnamed(track, built_in=True) or self._unnamed(track, built_in=False)
            chosen = [extractor for extractor in named if not self.registry.is_built_in(extractor)]
            found.sort(key=lambda e: (e not in chosen, -e.priority, e not in named))
            self._found[track] = [(extractor, self.registry.name_of(extractor)) for extractor in found]
        return self._found[track]

    def of(self, track: str) -> list[Extractor]:
        """The extractors to try, in order."""
        off = [name for name, extractor in self.named.items() if extractor is None]
        return [extractor for extractor, name in self._all(track) if name not in off]

    def declared(self, track: str) -> Gives | None:
        """What the track is, even if its extractors are turned off; None when nobody provides it."""
        return next((g for extractor, _ in self._all(track) for g in extractor.provides() if g.track == track), None)

    def behind(self, tracks: Iterable[str]) -> list[Extractor]:
        """Every extractor that might run to give these tracks."""
        found: list[Extractor] = []
        waiting = list(tracks)
        while waiting:
            for extractor in self.of(waiting.pop(0)):
                if extractor not in found:
                    found.append(extractor)
                    waiting += [want.track for want in extractor.wants() if isinstance(want, Needs)]
        return found

    def known_tracks(self) -> set[str]:
        entries = self.registry.of_kind("extractor")
        imported = [*self.named.values(), *(self._default(entry) for entry in entries if entry.provides is None)]
        listed = {track for entry in entries for track in entry.provides or ()}
        return listed | {gives.track for extractor in imported if extractor for gives in extractor.provides()}


def _giving(track: str, extractors: Iterable[Extractor]) -> list[Extractor]:
    return [extractor for extractor in extractors if any(gives.track == track for gives in extractor.provides())]
