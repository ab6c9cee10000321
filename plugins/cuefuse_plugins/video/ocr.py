"""Finding and reading lines of text with the models inside RapidOCR's wheel."""

from pathlib import Path

import numpy as np

from cuefuse import Array, CuefuseError, import_extra

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

FINDING_SCALE = 2 / 3
"""Lines are found in a smaller picture than they are read in, since finding costs by the pixel."""


class LineReader:
    """Takes RGB pictures. It is given its models by path, so RapidOCR never looks for a download."""

    def __init__(self, *, threads: int, confidence: float) -> None:
        rapidocr = import_extra("rapidocr", extra="ocr")
        models = Path(str(rapidocr.__file__)).parent / "models"
        paths = {step: sorted(models.glob(f"*_{step.lower()}_*.onnx")) for step in ("Det", "Rec")}
        if not all(paths.values()):
            raise CuefuseError(f"{models}: RapidOCR's models are missing. Install rapidocr again.")
        self._confidence = confidence
        self._engine = rapidocr.RapidOCR(
            params={
                **{f"{step}.model_path": str(found[-1]) for step, found in paths.items()},
                "Global.log_level": "error",
                "Global.use_cls": False,
                "Global.use_vertical_padding": False,
                "Det.limit_side_len": 32,  # by default a strip is blown up to 736 rows
                "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            }
        )

    def find(self, pixels: Array) -> list[Box]:
        """The boxes of the level lines of text."""
        import cv2

        height, width = pixels.shape[:2]
        size = np.array([max(32, 32 * round(side * FINDING_SCALE / 32)) for side in (width, height)])
        small = cv2.resize(np.ascontiguousarray(pixels[..., ::-1]), size.tolist(), interpolation=cv2.INTER_AREA)
        found = self._engine(small, use_det=True, use_rec=False)
        quadrangles = getattr(found, "boxes", None)
        boxes = []
        for corners in () if quadrangles is None else quadrangles * (width, height) / size:
            left, top, right, bottom = np.r_[corners.min(axis=0), corners.max(axis=0)].round().astype(int).tolist()
            if 8 <= bottom - top <= right - left:
                boxes.append((left, top, right, bottom))
        return boxes

    def read(self, line: Array) -> str:
        """The text of a picture of one line, or "" where it cannot be read with confidence."""
        found = self._engine(np.ascontiguousarray(line[..., ::-1]), use_det=False, use_rec=True)
        texts = getattr(found, "txts", None)
        return " ".join(texts[0].split()) if texts and found.scores[0] >= self._confidence else ""
