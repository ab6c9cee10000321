"""Precision at 25 of two TREC 2003 Robust runs and of their reciprocal-rank fusion, beside the published figures.

python -m benchmarks.rankings DATA
"""

import argparse
import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np

import cuefuse
from benchmarks.timing import print_table
from cuefuse.evaluation.ranking import average_precision, precision_at
from cuefuse.fusion.ranking import fuse_scores

Run = dict[str, dict[str, float]]
"""Each query's documents, with their scores or relevance."""

PUBLISHED = {"aplrob03a": 0.3392, "UIUC03Rd1": 0.2872, "reciprocal-rank fusion": 0.3436}


def read(path: Path, *, value: int) -> Run:
    run: Run = defaultdict(dict)
    for fields in map(str.split, gzip.decompress(path.read_bytes()).decode().splitlines()):
        run[fields[0]][fields[2]] = float(fields[value])
    return run


def fused(runs: list[Run]) -> Run:
    """From whole ranks: each run's ties go in order of document name, where the combiner would share their rank."""
    combiner = cuefuse.create("reciprocal_rank", k=60, absent="last")
    result: Run = {}
    for query in runs[0]:
        orders = [sorted(run[query], key=lambda document: (-run[query][document], document)) for run in runs]
        ranks = [{document: -rank / len(order) for rank, document in enumerate(order)} for order in orders]
        documents = sorted(set().union(*ranks))
        scores = np.array([[own.get(document, np.nan) for own in ranks] for document in documents])
        joined = fuse_scores(scores, combiner=combiner, normalisation="none")
        result[query] = dict(zip(documents, joined.round(12), strict=True))
    return result


def measures(run: Run, relevance: Run) -> np.ndarray:
    """Mean precision at 25 and mean average precision. Ties go to the later document name, as in trec_eval."""
    figures = []
    for query, scores in run.items():
        ranked = sorted(scores, key=lambda document: (scores[document], document), reverse=True)
        relevant = [relevance[query].get(document, 0) > 0 for document in ranked]
        total = sum(grade > 0 for grade in relevance[query].values())
        figures.append([precision_at(relevant, 25), average_precision(relevant, total=total)])
    return np.mean(figures, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "tables" / "trec-robust03"
    relevance = read(folder / "qrels.txt.gz", value=3)
    runs = [read(folder / f"input.{name}.gz", value=4) for name in list(PUBLISHED)[:2]]
    rows = (
        [name, *(f"{figure:.4f}" for figure in (published, *measures(run, relevance)))]
        for (name, published), run in zip(PUBLISHED.items(), [*runs, fused(runs)], strict=True)
    )
    print_table(["run", "published P@25", "P@25", "MAP"], rows)


if __name__ == "__main__":
    main()
