"""Every other command beside its Python twin, as whole processes, on a small and a large input with cached tracks.

python -m benchmarks.commands DATA PROGRAMME.mp4
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.timing import command, print_table, python
from cuefuse.demo import BULLETIN

PIPELINE = """\
learners: {cue_terms: {}}
candidates: {starts: [sentences]}
fusion: {early: {tracks: [cue_terms, caption_gaps], classifier: logistic}}
"""
# Each job's command, and its twin. OUT is a new path each time.
JOBS = {
    "evaluate FOLDER -m news": "evaluate(FOLDER, model='news')",
    "train FOLDER --from news -o OUT": "adapt('news', FOLDER).save(OUT)",
    "tune FOLDER -p YAML --grid C=1,9 --folds 2": "tune(FOLDER, pipeline=YAML, grid={'C': [1, 9]}, folds=2)",
    "compare FOLDER -p YAML --folds 2": "compare(FOLDER, pipelines=[YAML], folds=2)",
    "search storm FOLDER": "search('storm', FOLDER)",
    "cluster FOLDER": "cluster(FOLDER)",
    "similar WORDS FOLDER --at 60": "similar(WORDS, FOLDER, at=60)",
    "explain WORDS --at 60": "explain(WORDS, at=60)",
    "convert WORDS -f srt -o OUT": "write(cuefuse.read_transcript(WORDS), OUT, format='srt')",
    "review WORDS --html OUT": "write_review_page(WORDS, OUT, model=cuefuse.Pipeline.load('news').model)",
    "cut MEDIA -o OUT.mp4": "cut(MEDIA, OUT + '.mp4')",
    "cut MEDIA --no-commercials -o OUT.mp4": "cut(MEDIA, OUT + '.mp4', mode='no-commercials')",
}


def rows(sizes: list[dict[str, Path]], scratch: Path) -> Iterator[list[object]]:
    cache, numbers = scratch / "cache", count()
    for size in sizes:
        command("cluster", size["FOLDER"], cache=cache)
        command("evaluate", size["FOLDER"], "-m", "news", cache=cache)
    for line, twin in JOBS.items():
        seconds: list[object] = []
        for size in sizes:
            names = {name: str(path) for name, path in size.items()} | {"OUT": str(scratch / f"out{next(numbers)}")}
            arguments = [names.get(word[:3] if word[:3] == "OUT" else word, word) for word in line.split()]
            arguments[-1] += ".mp4" if line.endswith(".mp4") else ""
            seconds.append(command(*arguments, cache=cache).seconds)
            given = names | {"OUT": names["OUT"] + "twin"}
            seconds.append(python("-c", f"import cuefuse; vars().update({given}); cuefuse.{twin}", cache=cache).seconds)
        yield [f"`{line}`", *seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("programme", type=Path, help="with its labels beside it")
    arguments = parser.parse_args()
    news = arguments.data / "timelines" / "cable-news"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (few := scratch / "few").mkdir()
        transcripts = sorted((news / "dev").glob("*.vtt"), key=lambda path: path.stat().st_size)
        for transcript in transcripts[:3]:
            shutil.copy(transcript, few)
            shutil.copy(transcript.with_suffix(".chapters.csv"), few)
        (yaml := scratch / "pipeline.yaml").write_text(PIPELINE)
        longest = max((news / "train").glob("*.vtt"), key=lambda path: path.stat().st_size)
        sizes = [
            {"FOLDER": few, "WORDS": few / transcripts[0].name, "MEDIA": BULLETIN, "YAML": yaml},
            {"FOLDER": news / "train", "WORDS": longest, "MEDIA": arguments.programme, "YAML": yaml},
        ]
        print_table(("seconds", "small", "small, Python", "large", "large, Python"), rows(sizes, scratch))


if __name__ == "__main__":
    main()
