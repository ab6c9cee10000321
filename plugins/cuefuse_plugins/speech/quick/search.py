"""Beam search over several windows at once, which keeps the attention that times each token."""

from dataclasses import dataclass, field

import numpy as np

from cuefuse import Array, Floats
from cuefuse_plugins.speech.quick.decoder import Decoder, Step


@dataclass(frozen=True)
class Path:
    """Tokens written so far. `slots` are those of the decoder's memory that the next one follows."""

    slots: tuple[int, ...]
    tokens: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    attention: tuple[Floats, ...] = ()
    total: float = 0.0


@dataclass
class Beams:
    """The open and the finished paths of one window."""

    open: list[Path]
    finished: list[Path] = field(default_factory=list)

    def extend(self, step: Step, *, width: int, end: int, first_slot: int) -> None:
        """`step` has a row for each open path. The end of the text counts only among the `width` best."""
        totals = np.array([[path.total] for path in self.open]) + step.best_scores
        paths, self.open = self.open, []
        for rank, place in enumerate(np.argsort(-totals, axis=None, kind="stable").tolist()):
            row, column = divmod(place, totals.shape[1])
            path, token = paths[row], int(step.best_tokens[row, column])
            longer = Path(
                (*path.slots, first_slot + len(self.open)),
                (*path.tokens, token),
                (*path.scores, step.best_scores[row, column]),
                (*path.attention, step.attention[row].copy()),
                totals[row, column],
            )
            if token != end:
                self.open.append(longer)
            elif rank < width:
                self.finished.append(longer)
            if len(self.open) == width:
                return

    def best(self) -> Path:
        return max(self.finished, key=lambda path: path.total / max(len(path.tokens) - 1, 1))


def searched(decoder: Decoder, step: Step, *, width: int, most: int, end: int, barred: Floats) -> list[Path]:
    """Each window's likeliest path of up to `most` tokens, after a prompt whose last token gave `step`."""
    prompt = decoder.remembered
    windows = [Beams([Path(tuple(range(prompt)))]) for _ in step.logits]
    going = list(windows)
    for written in range(most):
        for at in reversed(range(len(going))):
            beams = going[at]
            beams.extend(Step(*(part[at] for part in step)), width=width, end=end, first_slot=decoder.remembered)
            if written == most - 1:
                beams.finished += beams.open
            if len(beams.finished) >= width:
                decoder.drop(at)
                going[at] = going[-1]
                going.pop()
        if not going:
            break
        tokens: Array = np.array([[path.tokens[-1] for path in beams.open] for beams in going])
        sees = np.zeros((*tokens.shape, decoder.remembered + width), bool)
        np.put_along_axis(sees, np.array([[path.slots for path in beams.open] for beams in going]), True, axis=2)
        places = np.full(width, prompt + written)
        step = decoder.step(tokens, places, sees, asked=np.arange(width), barred=barred, count=width + 1)
    return [beams.best() for beams in windows]
