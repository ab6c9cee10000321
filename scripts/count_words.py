"""Count common spoken English for the `phrases` titler: python scripts/count_words.py DATA"""

import math
import re
import sys
from collections import Counter
from importlib.resources import files
from pathlib import Path

from cuefuse import write_text
from cuefuse.io.exchange.reading import read_transcript
from cuefuse_plugins.titlers.lexicon import COUNTS_FILE, RAREST, guess_english, tokens

SETS = ("cable-news", "syntax", "datatalks", "ami")
ALL_CAPITALS = "cable-news"
PASSAGE, WORDS_A_SET, FEWEST, PRIOR = 200, 500_000, 8, 2
DETERMINER = re.compile(r"the|an?|my|y?our|their|his|its|of|any|every|some|no|new|good")
FOLLOWER = re.compile(r"\W|and|or|but|is|are|was|were|has|have|will|that|which|of|in|on|for|with|at|from|so")


def main(data: Path) -> None:
    shares: list[dict[str, float]] = []
    seen, nominal, closing, written = (Counter[str]() for _ in range(4))
    for name in SETS:
        paths = sorted((data / "timelines" / name / "train").glob("*.vtt"))
        words = [word for path in paths for cue in read_transcript(path).texts for word in tokens(cue)]
        written.update(words if name != ALL_CAPITALS else ())
        starts = range(0, len(words), PASSAGE * (len(words) // WORDS_A_SET + 1))
        passages = [[word.lower() for word in words[at : at + PASSAGE]] for at in starts]
        holding = Counter(word for passage in passages for word in set(passage))
        shares.append({word: count / len(passages) for word, count in holding.items()})
        for passage in passages:
            for before, word, after in zip(passage, passage[1:], passage[2:], strict=False):
                seen[word] += 1
                nominal[word] += bool(DETERMINER.fullmatch(before))
                closing[word] += bool(FOLLOWER.fullmatch(after))
    rows = []
    for word in sorted(word for word in seen if word.replace("'", "").isalpha() and seen[word] >= FEWEST):
        # A word is only as common as in the set that uses it second most, so that no show's own subjects count.
        if share := sorted(each.get(word, 0.0) for each in shares)[-2]:
            prior = guess_english(word)
            form = word.upper() if written[word.upper()] > written[word] + written[word.title()] else word
            smoothed = (nominal[word] + PRIOR * prior.nominal / 2, closing[word] + PRIOR * prior.closing)
            rates = "\t".join(f"{count / (seen[word] + PRIOR):.2f}" for count in smoothed)
            rows.append(f"{form}\t{min(abs(math.log(share)), RAREST):.1f}\t{rates}\n")
    write_text(Path(str(files("cuefuse_plugins.titlers") / COUNTS_FILE)), "".join(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
