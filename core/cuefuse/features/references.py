"""Names of tracks in a pipeline, checked against what its plugins provide."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, StringConstraints, ValidationInfo

from cuefuse.base.errors import suggestion
from cuefuse.extraction.providers import Providers
from cuefuse.plugin.wants import Gives


@dataclass
class TrackIndex:
    """The tracks that a pipeline can read: those of extractors, and those of its learners."""

    providers: Providers
    learned: dict[str, Gives] = field(default_factory=dict)

    def declared(self, track: str) -> Gives | None:
        return self.learned.get(track) or self.providers.declared(track)

    def require(self, track: str) -> Gives:
        if gives := self.declared(track):
            return gives
        known = self.providers.known_tracks() | set(self.learned)
        if any(entry.name == track for entry in self.providers.registry.of_kind("learner")):
            raise ValueError(f"nobody provides the track {track!r}. List its learner under `learners:`.")
        raise ValueError(f"nobody provides the track {track!r}. {suggestion(track, known)}")


def track_index_in(context: Mapping[str, Any] | None) -> TrackIndex | None:
    """None while nothing is known of tracks: outside a pipeline, or in one that reads a table."""
    return (context or {}).get("track_index")


def _known(track: str, info: ValidationInfo) -> str:
    if track_index := track_index_in(info.context):
        track_index.require(track)
    return track


KnownTrack = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_known)]
