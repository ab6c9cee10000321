"""Commercials in the UCI TV table: train on the first 70% of each channel's shots, and test on the rest.

python -m benchmarks.tables DATA
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas

import cuefuse
from benchmarks.timing import print_table
from cuefuse.base.tabulated import cell_text

SHIPPED = Path(__file__).parent.parent / "examples" / "tv_commercials.yaml"
SETS = {
    "BBC, one of each repeat kept": ("BBC", "first"),
    "BBC, no repeat kept": ("BBC", False),
    "NDTV": ("NDTV", "first"),
}
"""Each channel, and which of its repeated rows stay. Only BBC has any: shots whose capture failed."""


def distinct_shots(data: Path, channel: str, keep: str | bool = "first") -> pandas.DataFrame:
    """The edge columns are noise, and hide that rows repeat."""
    table = pandas.read_csv(data / "tables" / "uci-tv-commercials" / f"{channel}.csv")
    return table.loc[:, ~table.columns.str.startswith("Edge_")].drop_duplicates(keep=keep)


def held_out_f1(table: Path, pipeline: cuefuse.Pipeline) -> str:
    report = cuefuse.evaluate(table, pipeline=pipeline, holdout=0.3)
    return f"{report.f1:.3f} ({cell_text(report.interval)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    shipped = cuefuse.Pipeline.load(SHIPPED)
    pipelines = {
        "each shot alone, early-fusion SVM": cuefuse.Pipeline(table={"positive": 1}, fusion={"early": {}}),
        "the same as below, each shot alone": shipped.changed({"table.long_run": None, "table.smoothing": 0}),
        "examples/tv_commercials.yaml": shipped,
    }
    with TemporaryDirectory() as scratch:
        tables = [Path(scratch, f"{name}.csv") for name in SETS]
        for (channel, keep), table in zip(SETS.values(), tables, strict=True):
            shots = distinct_shots(data, channel, keep)
            shots.assign(time=range(len(shots))).to_csv(table, index=False)
        rows = ([name, *(held_out_f1(table, pipeline) for table in tables)] for name, pipeline in pipelines.items())
        print_table(["F1 (95% interval)", *SETS], rows)


if __name__ == "__main__":
    main()
