import numpy as np
import pytest

from cuefuse import Sound
from cuefuse.demo import BULLETIN
from cuefuse.io.exchange.reading import read_transcript
from cuefuse.io.media.file import Media


@pytest.fixture(scope="session")
def bulletin():
    return BULLETIN


@pytest.fixture(scope="session")
def script(bulletin):
    """What is said in the bulletin, a cue a sentence."""
    return read_transcript(bulletin.with_suffix(".vtt"))


@pytest.fixture(scope="session")
def excerpt(bulletin):
    """The bulletin's sound between two times."""
    samples = np.concatenate([block.samples for (block,) in Media(bulletin).stream([Sound()])])
    return lambda start, end: samples[round(start * 16_000) : round(end * 16_000)]
