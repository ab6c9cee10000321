"""Boundary and span F1 on real timed transcripts, with 95% intervals over recordings.

    python -m benchmarks.accuracy DATA [TABLE ...]

It trains over a hundred models, which takes about 40 minutes on one core once the tracks are cached.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.timing import print_chosen_tables
from cuefuse import Example, Model, Pipeline, Segmenter, Segments
from cuefuse.evaluation.bootstrap import f1_interval
from cuefuse.evaluation.boundaries import boundary_counts, within
from cuefuse.evaluation.counts import Counts
from cuefuse.model.adaptation import adapt_to_examples
from scripts.examples import part, stripped_examples
from scripts.fit_presets import RECIPES, fit_on_sets

BASELINES = ("equal_spacing", "longest_pauses", "texttiling", "embedding_texttiling")
Rows = Iterator[Sequence[object]]


@dataclass(frozen=True)
class Task:
    name: str
    preset: str
    tolerance: float
    stories: bool = False

    def __str__(self) -> str:
        return f"{self.name}{', stories' * self.stories} ({self.tolerance:g} s)"


TASKS = (
    Task("cable-news", "news", 5, stories=True),
    Task("cable-news", "news", 5),
    Task("cctv-news", "news_multilingual", 5),
    Task("ami", "chapters", 15),
    Task("syntax", "chapters", 15),
    Task("datatalks", "chapters", 15),
    Task("engineering-kiosk", "chapters_multilingual", 15),
)
ICSI = Task("icsi", "chapters", 15)
SHOWS = (Task("shows", "chapters", 15), Task("shows-zh", "chapters_multilingual", 15))


def cell(counts: Sequence[Counts]) -> str:
    low, high = f1_interval(counts) or (0.0, 1.0)
    return f"{f1(counts):.3f} ({low:.2f}-{high:.2f})"


def f1(counts: Sequence[Counts]) -> float:
    return Counts.pooled(counts).f1


def untitled(model: Model) -> Model:
    return model.under(model.pipeline.changed({"titlers": []}))


def segmented(model: Model, data: Path, name: str) -> list[tuple[Segments, Segments]]:
    """The truth and what is found, for each dev recording."""
    model = untitled(model)
    return [(e.labels, model.segment(e.tracks)) for e in model.pipeline.examples(part(data, name, "dev"))]


def scored(model: Model, data: Path, task: Task) -> list[Counts]:
    return counted(segmented(model, data, task.name), task)


def counted(pairs: Sequence[tuple[Segments, Segments]], task: Task) -> list[Counts]:
    return [boundary_counts(*pair, tolerance=task.tolerance, stories=task.stories) for pair in pairs]


@cache
def baselines(data: Path, task: Task) -> list[list[Counts]]:
    """Each tuned on the set's training part; icsi's, for want of one, on icsi itself."""
    results = []
    for name in BASELINES:
        baseline = Pipeline.load(name, overrides={"tolerance": task.tolerance})
        results.append(scored(baseline.fit(part(data, task.name, "train")), data, task))
    return results


def best_baseline(data: Path, task: Task) -> float:
    return max(map(f1, baselines(data, task)))


@cache
def fitted(data: Path, preset: str, names: tuple[str, ...]) -> Model:
    return fit_on_sets(preset, data, names)


def never_saw(data: Path, task: Task) -> Model:
    """Without the tagger, which saw every English set."""
    model = fitted(data, task.preset, tuple(name for name in RECIPES[task.preset] if name != task.name))
    return model.under(model.pipeline.changed({"extractors.chapter_tagger": False}))


def baseline_rows(data: Path) -> Rows:
    yield "set", *BASELINES
    for task in (*TASKS, ICSI):
        yield task, *map(cell, baselines(data, task))


def trained_rows(data: Path) -> Rows:
    yield "set", "best baseline", "trained on the set alone", "times the baseline"
    train = cache(lambda name, preset: Pipeline.load(preset).fit(part(data, name, "train")))
    for task in TASKS:
        counts, baseline = scored(train(task.name, task.preset), data, task), best_baseline(data, task)
        yield task, baseline, cell(counts), f1(counts) / baseline


def shipped_rows(data: Path) -> Rows:
    yield "set", "preset", "as shipped", "without sponsor reads", "mean confidence", "share correct", "picked rightly"
    for task in (*TASKS, ICSI):
        model = Pipeline.load(task.preset).model
        plain = model.under(model.pipeline.changed({"decoder.durations.labels": []}))
        pairs, recordings = segmented(model, data, task.name), part(data, task.name, "dev")
        sure = np.concatenate([[segment.confidence for segment in found[1:]] for _, found in pairs])
        right = np.concatenate(
            [within(found.boundaries(), truth.boundaries(), task.tolerance) for truth, found in pairs]
        )
        picked = [Segmenter().pipeline.for_recording(recording).preset for recording in recordings]
        yield (
            task,
            task.preset,
            cell(scored(model, data, task)),
            cell(scored(plain, data, task)) if "chapters" in task.preset else "",
            float(sure.mean()),
            float(right.mean()),
            f"{picked.count(task.preset)} of {len(picked)}",
        )


def show_rows(data: Path) -> Rows:
    yield "set", "shows", "mean over shows", "worst show", "best show", "picked rightly"
    for task in SHOWS:
        recordings = part(data, task.name, "dev")
        counts = list(zip(recordings, scored(Pipeline.load(task.preset).model, data, task), strict=True))
        shows = [f1([own for r, own in counts if r.group == show]) for show in {r.group for r in recordings}]
        picked = [Segmenter().pipeline.for_recording(recording).preset for recording in recordings]
        rightly = f"{picked.count(task.preset)} of {len(picked)}"
        yield task, len(shows), float(np.mean(shows)), min(shows), max(shows), rightly


def unseen_rows(data: Path) -> Rows:
    yield "set left out", "best baseline", "the preset fitted without it", "times the baseline"
    ratios = []
    for task in (task for task in TASKS if task.name != "cable-news"):
        counts, baseline = scored(never_saw(data, task), data, task), best_baseline(data, task)
        ratios += [f1(counts) / baseline] if "chapters" in task.preset else []
        yield task, baseline, cell(counts), f1(counts) / baseline
    yield "mean of the `chapters` sets", "", "", float(np.mean(ratios))


def adaptation_rows(data: Path) -> Rows:
    """Each figure is the mean over three draws of recordings."""
    sizes = (1, 3, 10)
    yield "set left out", "the preset", *(f"{size}: adapted / from scratch" for size in sizes)
    for task in (task for task in TASKS if "chapters" in task.preset):
        start = never_saw(data, task)
        examples = start.pipeline.examples(part(data, task.name, "train"))
        draws = [[examples[i] for i in np.random.default_rng(seed).permutation(len(examples))] for seed in range(3)]
        ways: list[Callable[[list[Example]], Model]] = [partial(adapt_to_examples, start), start.pipeline.fit]
        means = [[np.mean([f1(scored(way(d[:size]), data, task)) for d in draws]) for way in ways] for size in sizes]
        yield task, f"{f1(scored(start, data, task)):.3f}", *(f"{adapted:.3f} / {anew:.3f}" for adapted, anew in means)


def stripped_rows(data: Path) -> Rows:
    yield "set", "as given", "no case, punctuation, speakers, gaps or cue breaks"
    for task in (TASKS[0], TASKS[5]):
        model = untitled(Pipeline.load(task.preset).model)
        examples = stripped_examples(model.pipeline, part(data, task.name, "dev"))
        pairs = [(example.labels, model.segment(example.tracks)) for example in examples]
        yield task, cell(scored(model, data, task)), cell(counted(pairs, task))


TABLES = {
    "baselines": baseline_rows,
    "trained": trained_rows,
    "shipped": shipped_rows,
    "shows": show_rows,
    "unseen": unseen_rows,
    "adaptation": adaptation_rows,
    "stripped": stripped_rows,
}


if __name__ == "__main__":
    print_chosen_tables(TABLES, __doc__)
