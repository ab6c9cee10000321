"""Names of tracks in a pipeline, checked against what its plugins provide."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, StringConstraints, ValidationInfo

from cuefuse.base.errors import suggestion
from cuefuse.extraction.providers import Providers
from cuefuse.plugin.wants import Gives


@dataclass
class Offer:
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


def offer_in(context: Mapping[str, Any] | None) -> Offer | None:
    """None while nothing is known of tracks: outside a pipeline, or in one that reads a table."""
    return (context or {}).get("offer")


def _known(track: str, info: ValidationInfo) -> str:
    if offer := offer_in(info.context):
        offer.require(track)
    return track


KnownTrack = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_known)]
