"""The presenters of a programme, found without labels: the people whom it keeps coming back to."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Gives, Inputs, Needs, Says, Series, Spans, Track, Want, intervals
from cuefuse_plugins.video.cast import Cast

AWAY = 8.0
"""Seconds of other pictures after which seeing someone again is a return, and not the same conversation."""
SPEAKS = 3.0
"""Seconds that a shot must last to count as a visit: a face in the headlines is gone sooner."""
THROUGHOUT = 600.0
"""Returning over this many seconds, or over a quarter of a shorter recording, is more than one report explains."""
CLIP = 180.0
"""A recording shorter than this many seconds need not come back to its presenter."""


class Anchor(Extractor):
    """Finds the presenter shots that recur through a programme, for several anchors and cameras.

    Each row is labelled with its presenter, "anchor 1" being the one who returns most. The value is 1, or 0.5 where
    nobody returns and the presenter was taken to be whoever opens a clip or fills a recording.
    """

    name = "anchor"

    likeness: float = Field(
        13.0, ge=1, le=50, description="The CIELAB distance within which two shots show the same person."
    )

    def provides(self) -> Sequence[Gives]:
        on_screen = "the presenter is on screen", "the presenter is off screen"
        says = (
            Says("the presenter returns", "the presenter does not return", of="starts"),
            Says("the picture leaves the presenter", "the picture does not leave the presenter", of="ends"),
            *(Says(*on_screen, of=measure) for measure in ("present", "share")),
        )
        return [Gives("anchor", Spans, "picture", "an anchor shot", says)]

    def wants(self) -> Sequence[Want]:
        unseen = Needs("unseen_cuts", Spans, optional=True)
        return [Needs("shots", Spans), Needs("face_boxes", Series), Needs("looks", Series), unseen]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        tracks = inputs.tracks
        shots = tracks.required("shots", Spans)
        estimated = unseen.ends if (unseen := tracks.optional("unseen_cuts", Spans)) else ()
        cast = Cast(shots, tracks.required("face_boxes", Series), tracks.required("looks", Series), estimated)
        people = cast.people(likeness=self.likeness)
        returning = _returning(cast, people, tracks.duration)
        presenter = np.zeros(len(shots), int)
        for number, person in enumerate(returning or _lone_presenter(shots, people, tracks.duration), start=1):
            presenter[cast.faceless_like(person)] = presenter[person] = number

        # Shots of one presenter that follow one another are one stretch: a change of camera opens no story.
        edges = np.flatnonzero(np.diff(np.r_[0, presenter, 0]))
        first, after = edges[:-1][presenter[edges[:-1]] > 0], edges[1:][presenter[edges[:-1]] > 0]
        values = np.full(len(first), 1.0 if returning else 0.5)
        labels = [f"anchor {number}" for number in presenter[first]]
        return {"anchor": Spans(shots.starts[first], shots.ends[after - 1], values, labels, examined=shots.examined)}


def _visits(shots: Spans, person: Array, studio: Array) -> Array:
    """The times at which the programme comes to this person from pictures that are not `studio` shots."""
    person = person[shots.ends[person] - shots.starts[person] >= SPEAKS]
    starts, ends = shots.starts[person], shots.ends[person]
    in_studio = intervals.covered(intervals.union(shots.starts[studio], shots.ends[studio]), ends[:-1], starts[1:])
    return np.asarray(starts[np.r_[True, starts[1:] - ends[:-1] - in_studio >= AWAY][: len(starts)]])


def _returning(cast: Cast, people: Sequence[Array], duration: float) -> list[Array]:
    """The shots of each presenter, the lead first."""
    shots = cast.shots
    replays = [cast.replayed(person) for person in people]
    visits = [_visits(shots, person[~surely], person) for person, (surely, _) in zip(people, replays, strict=True)]
    live = [person[~maybe] for person, (_, maybe) in zip(people, replays, strict=True)]
    throughout = min(THROUGHOUT, duration / 4)

    def presence(index: int) -> float:
        """Returns that may be replays count half as much as those that are surely live."""
        return float((len(visits[index]) + len(_visits(shots, live[index], people[index]))) * np.ptp(visits[index]))

    rivals = sorted((index for index, times in enumerate(visits) if len(times) > 1), key=presence, reverse=True)
    if not rivals or np.ptp(visits[rivals[0]]) < throughout:
        return []

    lead, story_openings = rivals[0], visits[rivals[0]]
    chosen = [lead]
    for index in rivals[1:]:
        times = _visits(shots, live[index], people[lead])  # a guest alternates with the lead, and never leaves
        if len(times) < 2:
            continue
        first, last = np.searchsorted(story_openings, times[[0, -1]])
        if first != last:
            is_presenter = np.ptp(times) >= throughout
        elif first in (0, len(story_openings)):  # hands over to the lead, or takes over
            is_presenter = np.ptp(times) >= min(THROUGHOUT, 0.75 * np.median(np.diff(story_openings)))
        else:  # inside one of the lead's stories, unless that "story" is long enough to be another programme
            is_presenter = np.ptp(times) >= THROUGHOUT
        if is_presenter:
            chosen.append(index)
    return [people[index] for index in chosen]


def _lone_presenter(shots: Spans, people: Sequence[Array], duration: float) -> list[Array]:
    """Where nobody returns: whoever opens a clip, or else whoever fills half of the recording."""
    for person in people:  # in order of appearance
        seen = np.sum(shots.ends[person] - shots.starts[person])
        opens = duration < CLIP and shots.starts[person[0]] - shots.starts[0] < 1 and seen >= SPEAKS
        if opens or seen >= duration / 2:
            return [person]
    return []
