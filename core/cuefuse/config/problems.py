"""A pipeline's problems, each placed in the file and on the line that it comes from."""

from cuefuse.base.errors import CuefuseError
from cuefuse.config.layers import Layer
from cuefuse.plugin.problems import Problem

MAX_LISTED = 50


class PipelineError(CuefuseError):
    """A pipeline has problems. The message lists them all."""

    @classmethod
    def listing(cls, problems: list[Problem], layers: list[Layer]) -> "PipelineError":
        placed = []
        for problem in dict.fromkeys(problems):
            # The layer that wrote most of the path is the one to mend; of equals, the last.
            document = max((layer.document for layer in reversed(layers)), key=lambda d: d.locate(problem.location)[0])
            line = document.locate(problem.location)[1]
            placed.append((document.name, line, f"{document.place(problem.location)}: {problem}"))
        lines = [text for *_, text in sorted(placed)]
        if len(lines) == 1:
            return cls(lines[0])
        return cls("\n  ".join([f"the pipeline has {len(lines)} problems:", *lines[:MAX_LISTED]]))
