"""The set phrases of sponsor reads, which are much the same from show to show, and the names that they introduce."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Needs, Says, Series, Text, Track, Want, intervals
from cuefuse.toolkit.tokens import normalise, words_of

_SHOW = "(?:episode|show|podcast|video|conversation|interview|program|programme|season|segment|stream)"
PHRASES = {
    "a disclosure": (
        rf"brought to you(?: today| in part| this week)*(?: by|$)|{_SHOW}(?: of(?: \S+){{1,4}})?(?: is| was|'s)"
        r"(?: also| proudly| today)* (?:sponsored|supported|presented|powered|made possible)(?: in part)? by|"
        r"we(?:'re| are)(?: also)? (?:sponsored|supported) by|"
        r"(?:our|my|today's|week's|episode's|video's)(?: \S+){0,2} sponsors?(?: is| are| today| for the week)*|"
        rf"sponsor (?:of|for) (?:this|the|today's) {_SHOW}|support for(?: \S+){{1,4}} comes from|"
        r"(?:message|ad) (?:comes from|is brought)|"
        r"werbung von|werbepartner\w*|episodensponsor\w*|unser\w*(?: \S+)? sponsor\w*|(?:präsentiert|gesponsert) von|"
        r"patrocinad[oa] por|nuestro patrocinador|sponsoris[ée]+ par|notre sponsor|sponsorizzat[oa] da|"
        r"节目是?由.{1,20}(?:赞助|冠名|支持)|赞助播出|赞助方|本期赞助"
    ),
    "thanks to a sponsor": (
        rf"for sponsoring|for (?:supporting|their support of|partnering with us on) (?:this|the|today's|our) {_SHOW}|"
        r"für das sponsoring|por patrocinar|感谢.{1,24}(?:赞助|冠名|[节播][目客]的.{0,2}支持)"
    ),
    "a web address": (
        r"(?:dot )?(?:com|comm|io|org)|dot (?:ai|co|net|dev|de|app|fm|tech|so|ly|gg|me|xyz)|forward slash|"
        r"links? (?:is |are )?(?:down )?(?:below|in (?:the|our) (?:\S+ )?(?:description|show notes))|"
        r"link in den show ?notes|(?:点击|置顶|专属|购买|福利).{0,12}链接|旗舰店"
    ),
    "an offer": (
        r"(?:promo|coupon|offer|discount|use|using|enter)(?: the| our| my)? (?:code|coupon)|in (?:free )?credits?|"
        r"\d+ (?:percent |bucks )?off|(?:percent|dollars) off|free (?:trial|shipping|month|credits?|demo)|"
        r"(?:days?|months?|it|started|up) (?:for )?free|money back|limited time|no credit card|"
        r"rabatt\w*|gutschein\w*|kostenlos test\w*|descuento|code promo|优惠|折扣|[报对].{0,6}暗号|到手|福利"
    ),
    "a call to act": (
        r"check (?:it|them) out|head (?:on )?(?:over )?to|visit|sign up|(?:learn|find out) more|get started|"
        r"try it|(?:book|schedule|get) a (?:demo|call)|download the|(?:order|call|apply|shop) (?:now|today|at)|"
        r"mehr infos|搜索|下单|领取"
    ),
    "small print": r"(?:terms|conditions|restrictions) (?:may )?apply|fdic|for details|may vary|not available in all",
    "a break": r"(?:quick|short|sponsor) break|be right back|after (?:this|these|the) (?:break|messages?)|a word from",
    "a return": (
        rf"back to (?:the|our|my|today's) {_SHOW}|(?:we're|we are|welcome) back|(?:now|get) back to|"
        r"werbung ende|回到(?:正题|节目)|言归正传"
    ),
    "the show's own plug": (
        r"subscrib\w+|rating|leav\w+(?: us)? a review|apple podcasts|for (?:listening|watching|tuning in)|"
        r"see you (?:next|in the next|on the next)|shameless\w*|(?:my|our) (?:\S+ )?(?:courses?|website|newsletter)|"
        r"(?:find|follow) (?:me|us|you)|linkedin|abonnier\w+|订阅|收听"
    ),
}
# Han script has no spaces, so only Latin letters and digits can run on into a phrase.
_PATTERNS = {kind: re.compile(f"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])") for kind, pattern in PHRASES.items()}
_DOT_IN_ADDRESS = re.compile(r"(?<=\w\w)\.(?=[a-zA-Z]{2})")
DISCLOSURE, THANKS, ADDRESS, OFFER, _, SMALL_PRINT, _, RETURN, _ = PHRASES
NAME_WORDS = 4
READ_SECONDS = 150.0
"""A read's phrases and its sponsor's name lie within about this long of one another."""
SAYS = (Says("the words are sales talk", "the words are not sales talk"),)


class SalesTalk(Extractor):
    """For each sentence: which set phrases of advertising it has, how near others lie, and whether it names a sponsor.

    The phrases are English, with the commonest ones of Chinese, German and a few other languages.
    """

    name = "sales_talk"

    def provides(self) -> Sequence[Gives]:
        return [Gives("sales_talk", Series, "words", "the sales talk", SAYS)]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        times, texts = sentences.starts, [normalise(_DOT_IN_ADDRESS.sub(" dot ", text)) for text in sentences.texts]
        has = {kind: np.array([bool(pattern.search(text)) for text in texts]) for kind, pattern in _PATTERNS.items()}
        opens = has[DISCLOSURE]
        closes = has[THANKS] | has[ADDRESS] | has[OFFER] | has[SMALL_PRINT]
        terms = [_terms(words_of(text)) for text in texts]
        names = {row: _names_in(texts[row]) for row in np.flatnonzero(opens | closes).tolist()}
        named = _repeating(names, terms, times) > 0
        columns: dict[str, Floats] = {kind: flags.astype(float) for kind, flags in has.items()}
        columns["a sponsor's name"] = named.astype(float)
        columns["words of the pitch"] = np.log1p(_repeating({row: terms[row] for row in names}, terms, times))
        marks = {"an opening": opens, "a closing": closes, "thanks": has[THANKS] | has[RETURN], "the name": named}
        for mark, flags in marks.items():
            columns[f"after {mark}"] = _recency(times, flags)
            columns[f"before {mark}"] = _recency(-times[::-1], flags[::-1])[::-1]
        still_open = columns["after an opening"] >= columns["after a closing"]
        columns["inside a read"] = np.sqrt(columns["after an opening"] * columns["before a closing"]) * still_open
        columns["between names"] = np.sqrt(columns["after the name"] * columns["before the name"])
        values = np.column_stack(list(columns.values()))
        return {"sales_talk": Series(times, values, list(columns), examined=sentences.examined)}


def _recency(times: Floats, flags: Array) -> Floats:
    """1 at a flagged row, fading to 0 over the length of a read."""
    latest = np.maximum.accumulate(np.where(flags, times, -np.inf))
    return np.asarray(np.maximum(1 - (times - latest) / READ_SECONDS, 0))


def _terms(words: Sequence[str]) -> set[str]:
    """Words, and pairs run together, since a recogniser writes one name both ways."""
    return {*(word for word in words if len(word) > 2), *map("".join, pairwise(words))}


def _names_in(text: str) -> set[str]:
    """A name follows a disclosure, or comes before thanks or an address."""
    after = [words_of(text[found.end() :])[:NAME_WORDS] for found in _PATTERNS[DISCLOSURE].finditer(text)]
    ends = [found.start() for kind in (THANKS, ADDRESS) for found in _PATTERNS[kind].finditer(text)]
    return {term for words in after + [words_of(text[:end])[-2:] for end in ends] for term in _terms(words)}


def _repeating(introduced: Mapping[int, Iterable[str]], terms: Sequence[set[str]], times: Floats) -> Floats:
    """For each row, how many of its terms were introduced nearby, recur, and are seldom said elsewhere."""
    places: defaultdict[str, list[float]] = defaultdict(list)
    for row, own in introduced.items():
        for term in own:
            places[term].append(times[row])
    said: defaultdict[str, list[int]] = defaultdict(list)
    for row, own in enumerate(terms):
        for term in places.keys() & own:
            said[term].append(row)
    counts = np.zeros(len(terms))
    for term, found in said.items():
        if len(found) > 1:
            rows, origins = np.array(found), np.array(places[term])
            near = np.abs(times[rows] - origins[intervals.nearest(origins, times[rows])]) <= READ_SECONDS
            counts[rows[near]] += near.sum() > 2 * (~near).sum()
    return counts
