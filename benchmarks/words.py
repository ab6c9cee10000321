"""Whisper base in cuefuse beside faster-whisper's defaults on the same weights.

python -m benchmarks.words DATA                 word error rates on read speech in five languages
python -m benchmarks.words DATA --time FILE     both as whole processes on one recording
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import cuefuse
from benchmarks.timing import command, print_table, python
from cuefuse_plugins.speech.whisper_weights import whisper_weights

PEER = "import sys, faster_whisper; list(faster_whisper.WhisperModel(sys.argv[1]).transcribe(sys.argv[2])[0])"


def plain_words(texts: Sequence[str]) -> list[str]:
    return re.findall(r"\w+", " ".join(texts).lower())


def edits(reference: Sequence[str], found: Sequence[str]) -> int:
    """The fewest words to add, drop or change."""
    steps = np.arange(len(found) + 1)
    costs, said = steps, np.array(found, dtype=str)
    for word in reference:
        costs = np.r_[costs[0] + 1, np.minimum(costs[:-1] + (said != word), costs[1:] + 1)]
        costs = np.minimum.accumulate(costs - steps) + steps
    return int(costs[-1])


def error_rates(folder: Path) -> Iterator[tuple[object, ...]]:
    from faster_whisper import WhisperModel

    peer = WhisperModel(str(whisper_weights("base")))
    totals: dict[str, list[tuple[int, int, int]]] = {}
    for clip in sorted(path for path in folder.iterdir() if path.suffix in (".ogg", ".flac")):
        sheet = cuefuse.read_sheet(clip.with_suffix(".transcript.csv"))
        reference, words = plain_words(sheet.texts(sheet.column("label"))), cuefuse.extract(clip, "words")
        assert isinstance(words, cuefuse.Text)
        found = (words.texts, [segment.text for segment in peer.transcribe(str(clip))[0]])
        ours, theirs = (edits(reference, plain_words(texts)) for texts in found)
        language = clip.name.split("-")[1] if clip.name.startswith("fleurs") else "en"
        totals.setdefault(language, []).append((len(reference), ours, theirs))
    for language, counts in (totals | {"all": [row for rows in totals.values() for row in rows]}).items():
        count, ours, theirs = np.sum(counts, axis=0)
        yield language, count, f"{ours / count:.1%}", f"{theirs / count:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--time", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    if arguments.time:
        theirs = python("-c", PEER, whisper_weights("base"), arguments.time)
        runs = {
            "faster-whisper's defaults": theirs,
            "`cuefuse extract FILE words`": command("extract", arguments.time, "words"),
        }
        rows = ((name, *run, theirs.seconds / run.seconds) for name, run in runs.items())
        print_table(["", "seconds", "CPU seconds", "peak MB", "times as fast"], rows)
    else:
        print_table(
            ["language", "words", "cuefuse", "faster-whisper"],
            error_rates(arguments.data / "media" / "asr-read-speech"),
        )


if __name__ == "__main__":
    main()
