"""Faces that look towards the camera, and what the person and the scene look like."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Series, Spans, Track, Want
from cuefuse_plugins.video.stills import merged_spans, on_stills, still_stretches, without_bars

CASCADE = "haarcascade_frontalface_alt2.xml"
WINDOW = 20
"""The side of the smallest face that the cascade sees, in pixels."""
PERSON_GRID = (5, 7)
SCENE_GRID = (8, 6)


def _cells(part: str, grid: tuple[int, int]) -> list[str]:
    return [f"{part}_{cell}_{channel}" for cell in range(math.prod(grid)) for channel in "Lab"]


PERSON, SCENE = _cells("person", PERSON_GRID), _cells("scene", SCENE_GRID)


class Faces(Extractor):
    """Finds frontal faces with OpenCV's cascade.

    `faces` holds the stretches that show one; the value is the largest face's share of the picture's height.
    `face_boxes` has a row for each still: the `count`, and the largest face's centre `x`, `y` and `size` as shares of
    the picture. `looks` holds coarse CIELAB grids of that person's head and shoulders, and of the whole scene.
    """

    name = "faces"

    smallest: float = Field(
        0.13, ge=0.02, le=0.9, description="The smallest face, as a share of the picture's shorter side."
    )

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("faces", Spans, "picture", "a face"),
            *(Gives(name, Series, "picture") for name in ("face_boxes", "looks")),
        ]

    def wants(self) -> Sequence[Want]:
        return on_stills(width=max(320, math.ceil(WINDOW / self.smallest * 16 / 9)))

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        faces_in = face_finder(self.smallest)
        seen, boxes, looks = [], [], []
        for frame in inputs.frames():
            pixels = without_bars(frame.pixels)
            height, width = pixels.shape[:2]
            if faces := faces_in(pixels):
                left, top, side, _ = faces[0]
                boxes.append([len(faces), (left + side / 2) / width, (top + side / 2) / height, side / height])
                person = _grid(_head_and_shoulders(pixels, left, top, side), PERSON_GRID)
            else:
                boxes.append([0, np.nan, np.nan, np.nan])
                person = np.full(len(PERSON), np.nan, np.float32)
            seen.append(frame.time)
            looks.append(np.r_[person, _grid(pixels, SCENE_GRID)])

        times = np.array(seen)
        face_boxes = Series(times, np.array(boxes), ("count", "x", "y", "size"))
        stretches = still_stretches(inputs.tracks.required("shots", Spans), times)
        has_face = face_boxes.column("count") > 0
        return {
            "faces": merged_spans(stretches[has_face], face_boxes.column("size")[has_face], "face", examined=stretches),
            "face_boxes": face_boxes,
            "looks": Series(times, np.array(looks), PERSON + SCENE),
        }


def face_finder(smallest: float) -> Callable[[Array], list[list[float]]]:
    """It gives the (left, top, width, height) of each face in an RGB picture, the largest first."""
    import cv2

    cascade = cv2.CascadeClassifier(str(Path(cv2.__file__).parent / "data" / CASCADE))

    def faces_in(pixels: Array) -> list[list[float]]:
        scale = WINDOW / smallest / min(pixels.shape[:2])
        gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        small = cv2.resize(gray, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        found = np.reshape(cascade.detectMultiScale(small, scaleFactor=1.15, minNeighbors=2), (-1, 4)) / scale
        faces = [box for box in found.tolist() if _could_be_skin(pixels, box)]
        return sorted(faces, key=lambda box: (box[2], box), reverse=True)

    return faces_in


def _could_be_skin(pixels: Array, box: Sequence[float]) -> bool:
    """Skin of every shade is redder than it is green. A face on monochrome film is neither."""
    left, top, side = box[:3]
    middle = pixels[
        int(top + side / 4) : int(top + side * 3 / 4) + 1, int(left + side / 4) : int(left + side * 3 / 4) + 1
    ]
    red, green, _ = middle.mean(axis=(0, 1))
    return bool(red >= green - 4)


def _head_and_shoulders(pixels: Array, left: float, top: float, side: float) -> Array:
    """Hair, face and clothes, cut out relative to the face so that neither position nor zoom matters."""
    import cv2

    size = (round(1.5 * side), round(2.5 * side))
    return cv2.getRectSubPix(np.ascontiguousarray(pixels), size, (left + side / 2, top + 1.05 * side))


def _grid(pixels: Array, grid: tuple[int, int]) -> Floats:
    import cv2

    cells = cv2.resize(pixels, grid, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    return np.asarray(cv2.cvtColor(cells, cv2.COLOR_RGB2Lab), dtype=np.float32).ravel()
