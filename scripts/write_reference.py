"""Write docs/reference.md from the schemas of the pipeline and of the built-in plugins."""

import inspect
from pathlib import Path

from pydantic import BaseModel

from cuefuse import Registry, write_text
from cuefuse.authoring.schemas import settings_of
from cuefuse.config.spec import Choice, Spec
from cuefuse.config.table_section import TableSource
from cuefuse.features.candidates import Candidates
from cuefuse.features.predicates import Combination, Measurement, Window
from cuefuse.features.sections import Branch, Branches
from cuefuse.plugin.entry import BUILT_IN, KINDS

REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"
INTRODUCTION = """# Reference

Every setting of a pipeline and of each built-in plugin. `make generated` writes this page from their schemas, and
`cuefuse plugins NAME` prints one entry of it.
"""
SECTIONS = {
    "The top level": Spec,
    "`candidates`": Candidates,
    "`early`, and each branch": Branch,
    "`late`": Branches,
    "A measurement in `columns`": Measurement,
    "`window`": Window,
    "A combination in `columns`": Combination,
    "`choose`": Choice,
    "`table`": TableSource,
}


def entry(heading: str, model: type[BaseModel], note: str = "") -> str:
    rows = [
        f"| `{s.name}` | {s.takes} | `{s.default}` | {s.description.replace('|', '/')} |" for s in settings_of(model)
    ]
    table = "\n".join(["| setting | takes | default | meaning |", "|---|---|---|---|", *rows]) if rows else ""
    return "\n\n".join(filter(None, (f"### {heading}", inspect.cleandoc(model.__doc__ or ""), note, table))) + "\n"


def reference() -> str:
    parts = [INTRODUCTION, "## Pipelines\n", *(entry(heading, model) for heading, model in SECTIONS.items())]
    for kind in KINDS:
        parts.append(f"## {kind.title()}s\n")
        for plugin in Registry.installed().of_kind(kind):
            if plugin.package == BUILT_IN:
                gives = "Gives " + ", ".join(f"`{track}`" for track in plugin.provides) + "." if plugin.provides else ""
                extra = f"Needs the `{plugin.extra}` extra." if plugin.extra else ""
                parts.append(entry(plugin.name, plugin.load(), f"{gives} {extra}".strip()))
    return "\n".join(parts)


if __name__ == "__main__":
    write_text(REFERENCE, reference())
