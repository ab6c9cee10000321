"""The station's logo: the edges in a corner that stay put while the shots behind them change."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Spans, Track, Want
from cuefuse_plugins.video.stills import merged_spans, on_stills, shot_numbers, still_stretches

DIRECTIONS = 8
NO_EDGE = 255
CORNER = (54, 96)
"""Rows and columns of each corner, of a picture scaled to 180 by 320."""
BLOCK = 600
"""Stills judged together: about half an hour. That bounds memory, and lets the logo change between programmes."""
SHOT_WEIGHT = 10.0
"""The most seconds that one shot counts for, so that a studio's furniture does not pass for a logo."""
FEWEST_PIXELS = 40


class Logo(Extractor):
    """Finds where the station's logo shows, opaque or see-through, learning it from the recording itself.

    The value is the share of the logo's edges that were seen. Where no logo is found, the track is unknown.
    """

    name = "logo"

    persistence: float = Field(
        0.5, ge=0.1, le=1, description="The least share of the programme in which an edge shows, to be the logo's."
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives("logo", Spans, "picture", "the station's logo")]

    def wants(self) -> Sequence[Want]:
        return on_stills()

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        shots = inputs.tracks.required("shots", Spans)
        times: list[float] = []
        shares: list[float] = []
        waiting: list[Array] = []

        def judge(count: int) -> None:
            shares.extend(self._shares(np.array(waiting[:count]), np.array(times[len(shares) :][:count]), shots))
            del waiting[:count]

        for frame in inputs.frames():
            times.append(frame.time)
            waiting.append(_corner_edges(frame.pixels))
            if len(waiting) == BLOCK * 3 // 2:  # so that the last block is never too short to learn from
                judge(BLOCK)
        if waiting:
            judge(len(waiting))

        stretches, seen = still_stretches(shots, np.array(times)), np.array(shares)
        shown = seen >= 0.5
        # A see-through logo vanishes over a bright or busy still, but no break is that short.
        shown[1:-1] |= shown[:-2] & shown[2:] & (np.diff(stretches[1:-1]).ravel() < 5)
        return {"logo": merged_spans(stretches[shown], seen[shown], "logo", examined=stretches[~np.isnan(seen)])}

    def _shares(self, edges: Array, times: Floats, shots: Spans) -> Floats:
        """For each still, the share of the logo that it shows; NaN if these stills have no logo."""
        numbers, shot_of, stills = np.unique(shot_numbers(shots, times), return_inverse=True, return_counts=True)
        weights = np.minimum(shots.ends[numbers] - shots.starts[numbers], SHOT_WEIGHT) + 0.01
        weights /= weights.sum()
        votes = np.zeros((DIRECTIONS, *edges.shape[1:]), np.float32)
        directions = np.arange(DIRECTIONS, dtype=np.uint8).reshape(-1, 1, 1, 1)
        for still, weight in zip(edges, (weights / stills)[shot_of].tolist(), strict=True):
            votes += np.float32(weight) * (still == directions)
        votes += np.roll(votes, -1, axis=0)  # an edge between two directions falls now in one, now in the other
        direction, persistence = votes.argmax(axis=0), votes.max(axis=0)

        # Among few shots some edges agree by chance, and with three or fewer that bar is out of reach.
        least = max(self.persistence, 0.1 + 1.6 * float(np.linalg.norm(weights)))
        masks = np.array([_logo_edges(votes[:, corner], least) for corner in range(4)])
        # The steadiest edges are the logo's; a clock or a caption comes and goes.
        steadiness = np.sort((masks * persistence).reshape(4, -1), axis=1)[:, -FEWEST_PIXELS]
        corner = int(steadiness.argmax())
        if not steadiness[corner]:
            return np.full(len(times), np.nan)
        mask = masks[corner] & (persistence[corner] >= 0.9 * steadiness[corner])
        found = edges[:, corner][:, mask]
        agrees = (found != NO_EDGE) & ((found - direction[corner][mask]) % DIRECTIONS <= 1)
        return np.asarray(agrees.mean(axis=1))


def _corner_edges(pixels: Array) -> Array:
    """The direction of the edge at each pixel of the four corners, or NO_EDGE: uint8 of shape (4, *CORNER)."""
    import cv2

    gray = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (320, 180), interpolation=cv2.INTER_AREA)
    strength, angle = cv2.cartToPolar(cv2.Sobel(gray, cv2.CV_32F, 1, 0), cv2.Sobel(gray, cv2.CV_32F, 0, 1))
    edges = np.where(strength > 40, (angle * (DIRECTIONS / 2 / np.pi)).astype(np.uint8) % DIRECTIONS, NO_EDGE)
    rows, columns = CORNER
    bands = edges[:rows], edges[-rows:]
    return np.array([corner for band in bands for corner in (band[:, :columns], band[:, -columns:])], np.uint8)


def _logo_edges(votes: Floats, least: float) -> Array:
    """The steady edges of a corner, less the long straight ones, which are the borders of letterboxes and tickers."""
    import cv2

    mask = votes.max(axis=0) >= least
    for fairly_steady in (votes >= 0.6 * least).astype(np.uint8):  # one direction at a time
        for shape in ((1, 41), (31, 1)):
            mask &= cv2.morphologyEx(fairly_steady, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) == 0
    return np.asarray(mask & (cv2.boxFilter(mask.astype(np.uint8), -1, (7, 7), normalize=False) >= 10))  # not specks
