"""One recording's tracks, by name."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from cuefuse.base.errors import PluginError
from cuefuse.timeline.tracks import Track

T = TypeVar("T", bound=Track)


class Tracks(Mapping[str, Track]):
    """The tracks that are present, and the recording's length in seconds.

    An absent track (shots, on radio) is left out. A failed one never gets here: it stops the recording with an error.
    """

    def __init__(self, tracks: Mapping[str, Track], *, duration: float) -> None:
        self._tracks = dict(tracks)
        self.duration = duration

    def __getitem__(self, name: str) -> Track:
        return self._tracks[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tracks)

    def __len__(self) -> int:
        return len(self._tracks)

    def __repr__(self) -> str:
        return f"<Tracks over {self.duration:.1f} s: {', '.join(self)}>"

    def optional(self, name: str, kind: type[T]) -> T | None:
        """The track, or None when it is absent."""
        return self.required(name, kind) if name in self else None

    def required(self, name: str, kind: type[T]) -> T:
        """A track that the plugin declared with `Needs`, and not as optional."""
        track = self.get(name)
        if not isinstance(track, kind):
            raise PluginError(f"There is no {kind.__name__} track {name!r} here. Declare it in wants().")
        return track

    def plus(self, more: Mapping[str, Track]) -> "Tracks":
        return Tracks({**self, **more}, duration=self.duration)
