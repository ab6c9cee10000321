"""Count common spoken English for the `phrases` titler: python scripts/count_words.py DATA"""

import math
import sys
from collections import Counter
from importlib.resources import files
from pathlib import Path

from cuefuse import write_text
from cuefuse.exchange.reading import read_transcript
from cuefuse_plugins.titlers.lexicon import COUNTS_FILE, NOUN, RAREST, tokens

SETS = ("cable-news", "syntax", "datatalks", "ami")
PASSAGE, WORDS_A_SET, PRIOR = 200, 500_000, 4
DETERMINERS = set("the a an my your our their his its of any every some no new good".split())  # noqa: SIM905
FOLLOWERS = set("and or but is are was were has have will that which of in on for with at from so".split())  # noqa: SIM905


def main(data: Path) -> None:
    shares: list[dict[str, float]] = []
    seen, nominal, closing = Counter[str](), Counter[str](), Counter[str]()
    for name in SETS:
        paths = sorted((data / "timelines" / name / "train").glob("*.vtt"))
        words = [word.lower() for path in paths for cue in read_transcript(path).texts for word in tokens(cue)]
        passages = [words[at : at + PASSAGE] for at in range(0, len(words), PASSAGE)]
        passages = passages[:: len(words) // WORDS_A_SET + 1]
        holding = Counter(word for passage in passages for word in set(passage))
        shares.append({word: count / len(passages) for word, count in holding.items()})
        for passage in passages:
            for before, word, after in zip(passage, passage[1:], passage[2:], strict=False):
                seen[word] += 1
                nominal[word] += before in DETERMINERS
                closing[word] += after in FOLLOWERS or not after[0].isalnum()
    rows = []
    for word in sorted(word for word in seen if word.replace("'", "").isalpha()):
        # A word is only as common as in the second set that uses it most, so that no show's own subjects count.
        share = sorted(each.get(word, 0.0) for each in shares)[-2]
        if share and seen[word] >= 8:
            smoothed = [
                (counts[word] + PRIOR * prior / 2) / (seen[word] + PRIOR)
                for counts, prior in ((nominal, NOUN.nominal), (closing, NOUN.closing))
            ]
            rows.append(f"{word}\t{min(-math.log(share), RAREST):.1f}\t{smoothed[0]:.2f}\t{smoothed[1]:.2f}\n")
    write_text(Path(str(files("cuefuse_plugins.titlers") / COUNTS_FILE)), "".join(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
