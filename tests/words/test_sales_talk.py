from types import SimpleNamespace

import numpy as np
import pytest

from cuefuse import Text, Tracks
from cuefuse_plugins.text.sales_talk import DISCLOSURE, SalesTalk


def sales_talk(texts):
    starts = 10.0 * np.arange(len(texts))
    tracks = Tracks({"sentences": Text(starts, starts + 9, texts)}, duration=10.0 * len(texts))
    return SalesTalk().extract(SimpleNamespace(tracks=tracks))["sales_talk"]


@pytest.mark.parametrize(
    ("text", "discloses"),
    [
        ("THIS EPISODE IS BROUGHT TO YOU BY ACME", True),
        ("Die Folge wird präsentiert von Acme.", True),
        ("本期节目由某品牌赞助播出。", True),
        ("That format is supported by every browser.", False),
        ("It was a state-sponsored attack.", False),
    ],
)
def test_a_disclosure_is_told_from_talk_that_shares_its_words(text, discloses):
    assert sales_talk([text]).column(DISCLOSURE).tolist() == [discloses]


def test_the_sponsor_s_name_is_followed_however_it_is_spelled_and_common_words_are_not():
    chat = ["So the thing about the weather is the rain."] * 40
    read = ["We are sponsored by Snug Sock, the shop.", "Feet get cold.", "Snugsock warms them.", "See snugsock.com."]
    named = sales_talk(chat + read + chat).column("a sponsor's name")
    assert np.flatnonzero(named).tolist() == [40, 42, 43]
