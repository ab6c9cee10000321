"""Who appears in which shots, judged by hair, face, clothes and backdrop, which stay put within one programme."""

import numpy as np
from numpy.typing import ArrayLike

from cuefuse import Array, Floats, Series, Spans
from cuefuse_plugins.video.faces import PERSON, SCENE
from cuefuse_plugins.video.stills import shot_numbers

REMEMBERED = 200
"""How many people, or shots of a person, a shot is compared with. The bound keeps time linear in the length."""
BACKDROP_WEIGHT = 0.25
"""Low enough that another camera on the same person matches, high enough to part two dark suits in two places."""
SAME_SCENE = 6.0
"""The CIELAB distance within which two stills show the same view."""
SAME_LENGTH, ABOUT_THE_LENGTH = 0.1, 2.5
"""Seconds. The second holds where a cut was only estimated, and the views must then be nearer alike."""
CROWD = 4
"""A shot with this many faces presents nobody."""


def difference(look: Floats, others: Floats) -> Floats:
    """The mean CIELAB distance between grids, less the worst quarter of cells, where a caption or inset may lie."""
    cells = np.linalg.norm((others - look).reshape(len(others), others.shape[1] // 3, 3), axis=2)
    return np.asarray(np.sort(cells, axis=1)[:, : cells.shape[1] * 3 // 4].mean(axis=1))


class Cast:
    """The typical person and scene of each shot, NaN where there is none. A set of shots is an array of their rows."""

    def __init__(self, shots: Spans, face_boxes: Series, looks: Series, estimated_cuts: ArrayLike = ()) -> None:
        self.shots = shots
        self._opens_estimated = np.isin(shots.starts, estimated_cuts)
        self._is_estimated = self._opens_estimated | np.isin(shots.ends, estimated_cuts)
        self.persons = np.full((len(shots), len(PERSON)), np.nan, np.float32)
        self.scenes = np.full((len(shots), len(SCENE)), np.nan, np.float32)
        counts = face_boxes.column("count")
        numbers, firsts, sizes = np.unique(shot_numbers(shots, looks.starts), return_index=True, return_counts=True)
        for shot, first, size in zip(numbers, firsts, sizes, strict=True):
            stills = np.arange(first, first + size)
            self.scenes[shot] = np.median(looks.values[stills, len(PERSON) :], axis=0)
            presenting = stills[(counts[stills] > 0) & (counts[stills] < CROWD)]
            if 2 * len(presenting) >= size:
                self.persons[shot] = np.median(looks.values[presenting, : len(PERSON)], axis=0)
        self.has_person = ~np.isnan(self.persons[:, 0])

    def people(self, *, likeness: float) -> list[Array]:
        """The shots of each person, in order of first appearance."""
        people: list[list[int]] = []
        recent: list[int] = []  # numbers of people, the one seen last at the end
        for shot in np.flatnonzero(self.has_person).tolist():
            # A person's first and latest shots stand for them: the latest follows a slow change of pose or light.
            samples = [people[person][end] for person in recent for end in (0, -1)]
            distances = difference(self.persons[shot], self.persons[samples])
            distances += BACKDROP_WEIGHT * difference(self.scenes[shot], self.scenes[samples])
            if recent and distances.min() <= likeness:
                person = recent.pop(int(distances.argmin()) // 2)
            else:
                person = len(people)
                people.append([])
            people[person].append(shot)
            recent = [*recent[1 - REMEMBERED :], person]
        return [np.array(shots) for shots in people]

    def replayed(self, person: Array) -> tuple[Array, Array]:
        """For each of a person's shots, whether it surely repeats an earlier one, and whether it may.

        A commercial or a report shown again has the same edit, so the shot and a neighbour match in length and look.
        If only the two shots before it match, it is a replay cut short, or else a live return after the same titles.
        One that opens on an estimated cut may always be a replay: its edit is unsure, and stories seldom start there.
        """
        surely, maybe = np.zeros((2, len(person)), bool)
        for index, shot in enumerate(person[1:], start=1):
            earlier = person[max(0, index - REMEMBERED) : index]
            same = np.array([self._same_shot(shot + offset, earlier + offset) for offset in (-2, -1, 0, 1)])
            in_a_row = np.asarray((same[1:] & same[:-1]).any(axis=2))
            surely[index], maybe[index] = in_a_row[1:, 0].any(), in_a_row.any()
        return surely, maybe | self._opens_estimated[person]

    def _same_shot(self, shot: int, earlier: Array) -> Array:
        """Whether each earlier shot surely is this one, and whether it may be: shape (2, earlier)."""
        if not 0 <= shot < len(self.shots):
            return np.zeros((2, len(earlier)), bool)
        starts, ends = self.shots.starts, self.shots.ends
        longer = np.abs(ends[earlier] - starts[earlier] - (ends[shot] - starts[shot]))
        apart = difference(self.scenes[shot], self.scenes[earlier])
        # The two stills may come from different moments of a moving shot, and a short shot may have none.
        surely = (longer <= SAME_LENGTH) & ~(apart > 3 * SAME_SCENE)
        nearly = (longer <= ABOUT_THE_LENGTH) & (apart <= 1.5 * SAME_SCENE)
        maybe = surely | (nearly & (self._is_estimated[shot] | self._is_estimated[earlier]))
        return np.asarray((earlier >= 0) & np.stack([surely, maybe]))

    def faceless_like(self, person: Array) -> Array:
        """The shots with no face found, as when the presenter looks down, that show one of this person's views."""
        faceless = np.flatnonzero(~self.has_person)
        views = person[np.unique(np.linspace(0, len(person) - 1, 20).astype(int))]
        alike = [difference(self.scenes[view], self.scenes[faceless]) <= SAME_SCENE for view in views]
        return np.asarray(faceless[np.any(alike, axis=0)])
