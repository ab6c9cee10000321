import json
import os
import sqlite3
import subprocess
import sys
from datetime import date, datetime

import numpy as np
import pytest

import cuefuse
from cuefuse import Archive, Cache, CuefuseError, Text, Workers
from cuefuse.apps.retrieval import indexing, listing
from cuefuse.apps.retrieval.groups import linked_groups
from tests.synthetic import shot, write_video

FIRE = [
    "A huge fire tore through a luxury hotel in {0} last night.",
    "Firefighters in {0} fought the hotel blaze for hours as guests fled the smoke.",
]
PEANUTS = ["Planters peanuts are roasted and salted for your party.", "Even a zebra would love them."]
VOTE = ["The council voted to raise parking", "fees in the old town, Frau Müller said."]
MUSIC = "story", "", ["♪ ♪"]
ONE_JOB = Workers(jobs=1)


def record(path, *stories):
    """Each story is a label, a title and its sentences."""
    texts = [text for *_, said in stories for text in said]
    starts = np.arange(len(texts)) * 5.0
    cuefuse.write_text(path.with_suffix(".vtt"), cuefuse.render(Text(starts, starts + 3, texts), "vtt"))
    firsts = np.cumsum([0, *(len(said) for *_, said in stories)]) * 5
    rows = "".join(f"{start},{label},{title}\n" for start, (label, title, _) in zip(firsts, stories, strict=False))
    cuefuse.write_text(path.with_suffix(".chapters.csv"), f"start,label,title\n{rows}")


def fire(place):
    return "story", place, [text.format(place) for text in FIRE]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    folder = tmp_path_factory.mktemp("news")
    record(folder / "CNN_20160101_235955_Late", ("commercial", "", PEANUTS), fire("Dubai"), MUSIC)
    record(folder / "BBC_20160101_120000_Noon", fire("Dubai"), ("story", "Motorists pay more", VOTE))
    record(folder / "BBC_20170101_120000_Noon", fire("Dubai"))
    record(folder / "ITV_20160101_180000_Six", fire("Chicago"), MUSIC)
    return folder


def found(hits):
    return sorted(hit.recording.id[:8] for hit in hits)


def test_what_is_not_mentioned_lists_nothing(cli, news):
    archive = Archive(news, workers=ONE_JOB)
    assert archive.search("zebra mussels") == [] == archive.search("transistors")
    assert found(archive.search("zebras")) == ["CNN_2016"]
    assert len(archive.search("hotel fires", top=None)) == 4
    done = cli("search", "zebra mussels", news)
    assert (done.status, done.out) == (0, "") and "Nothing found in 4 recordings" in done.err
    assert json.loads(cli("search", "zebra mussels", news, "-f", "json").out) == []


def test_a_compound_is_found_however_it_is_written(tmp_path):
    said = "They lobbied for health care in Air Asia.", "A cyberattack hit them. " + "They were not able to. " * 11
    record(tmp_path / "a", *(("story", str(number), [text]) for number, text in enumerate(said)))
    archive = Archive(tmp_path, workers=ONE_JOB)
    for words, titles in {"AirAsia": ["0"], "cyber attacks": ["1"], "notable": [], '"healthcare"': []}.items():
        assert [hit.segment.title for hit in archive.search(words)] == titles


def test_exact_phrases(news):
    archive = Archive(news, workers=ONE_JOB)
    for query in ('"Parking fees"', "“frau muller”", 'council "old town"'):
        assert found(archive.search(query)) == ["BBC_2016"]
    assert archive.search("fees in the old", exact=True)[0].at == 15
    for query in ('"parking fee"', '"fees parking"', '"old town" "luxury hotel"', '"NEAR(a*" OR'):
        assert archive.search(query) == []


def test_filters(cli, news):
    def fires(**filters):
        return found(cuefuse.search("hotel fire", news, workers=ONE_JOB, **filters))

    assert fires(channel="bbc") == ["BBC_2016", "BBC_2017"]
    assert fires(channel=["C*", "ITV"], programme="six") == ["ITV_2016"]
    assert fires(aired_from="2017") == ["BBC_2017"]
    assert fires(aired_to=date(2016, 1, 1)) == ["BBC_2016", "ITV_2016"]  # the other fire was on after midnight
    assert fires(aired_from="2016-01-01 13:00", aired_to="2016-01") == ["CNN_2016", "ITV_2016"]
    assert fires(label="commercial") == []
    [hit] = json.loads(cli("search", "fire", news, "--channel", "CNN", "--from", "2016-01-02", "-f", "json").out)
    assert (hit["channel"], hit["programme"], hit["aired"]) == ("CNN", "Late", "2016-01-02T00:00:05")
    assert "Did you mean 'CNN'" in cli("search", "fire", news, "--channel", "CNNW").err
    with pytest.raises(CuefuseError, match="not a date"):
        fires(aired_to="soon")


def test_a_group_is_of_one_time_and_names_the_same(news):
    archive = Archive(news, workers=ONE_JOB)
    [group] = archive.cluster()
    assert sorted(hit.aired for hit in group) == [datetime(2016, 1, 1, 12), datetime(2016, 1, 2, 0, 0, 5)]
    assert list(map(found, archive.cluster(days=400))) == [["BBC_2016", "BBC_2017", "CNN_2016"]]


def test_groups_go_on_without_names_that_fail(news, tmp_path, caplog):
    [group] = cuefuse.cluster(news, overrides={"extractors.names.model": str(tmp_path)}, workers=ONE_JOB)
    assert found(group) == ["BBC_2016", "CNN_2016", "ITV_2016"] and "without its names" in caplog.text


def test_an_undated_story_does_not_join_two_years():
    aired = np.array([0, np.nan, 365])
    assert list(map(sorted, linked_groups([(0, 1, 0.9), (1, 2, 0.8)], np.arange(3), aired, longest=3))) == [[0, 1]]


@pytest.mark.parametrize("is_settled", [False, True])
def test_nothing_stale_or_deleted_is_served(tmp_path, monkeypatch, is_settled):
    for module in (indexing, listing) if is_settled else ():
        monkeypatch.setattr(module, "SETTLED_SECONDS", 0)
    record(tmp_path / "a", ("story", "Motorists", VOTE))
    record(tmp_path / "b", fire("Dubai"))
    archive, files = Archive(tmp_path, workers=ONE_JOB), set(tmp_path.iterdir())
    assert found(archive.search("motorists")) == ["a"] and set(tmp_path.iterdir()) == files
    labels, before = tmp_path / "a.chapters.csv", (tmp_path / "a.chapters.csv").stat()
    labels.write_text(labels.read_text().replace("Motorists", "Aardvarks"))
    os.utime(labels, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found(archive.search("aardvark")) == ["a"] and archive.search('"motorists"') == []
    record(tmp_path / "sub" / "c", fire("Quito"))
    (tmp_path / "b.vtt").unlink()
    assert found(archive.search("hotel fire")) == ["sub/c"]
    with sqlite3.connect(min(Cache().index_files())) as index:
        assert not [path for (path,) in index.execute("SELECT path FROM recordings") if path == str(tmp_path / "b.vtt")]
    (tmp_path / "sub" / "c.chapters.csv").write_text("start,end\n9,2\n")
    assert archive.search("hotel fire") == [] and list(archive.failures) == ["sub/c"]


def test_words_are_found_outside_the_labels_and_under_chapters_that_run_past_the_end(tmp_path):
    for name in ("late", "cut"):
        record(tmp_path / name, fire("Dubai"))
    (tmp_path / "late.chapters.csv").write_text("start,end,title\n5,8,Smoke\n")
    (tmp_path / "cut.chapters.csv").unlink()
    write_video(tmp_path / "cut.mkv", shot(1, 8, fps=2), fps=2, chapters=[(0, 5, "One"), (5, 600, "Two")])
    assert found(cuefuse.search("luxury hotel", tmp_path, pipeline="equal_spacing", workers=ONE_JOB)) == ["cut", "late"]


def test_terms_in_any_script(tmp_path):
    said = ["今天北京下雨", "北方的京剧", "आज चुनाव है"]
    record(tmp_path / "a", *(("story", str(number), [text]) for number, text in enumerate(said)))
    (views := tmp_path / "views.yaml").write_text(
        "combiner: product\nmatch: {least: 9}\nviews:\n  near: {track: sentences, within: 9, search: 1, enough: 1}\n"
    )
    archive = Archive(tmp_path, views=views, pipeline="equal_spacing")
    assert [[hit.segment.title for hit in archive.search(words)] for words in ("北京", "चुनाव")] == [["0"], ["2"]]


def test_a_damaged_index_is_made_again_and_clear_removes_it(cli, tmp_path, empty_cache):
    record(tmp_path / "in" / "a", fire("Dubai"))
    first = cli("search", "fire", tmp_path / "in").out
    min(Cache().index_files()).write_text("torn" * 1000)
    again = cli("search", "fire", tmp_path / "in")
    assert again.out == first != "" and "damaged" in again.err
    assert cli("cache", "trim").status == cli("cache", "clear").status == 0 and not Cache().index_files()


def test_a_search_of_a_current_index_loads_no_pipeline(news):
    Archive(news, workers=ONE_JOB).search("fire")
    code = "import sys; from cuefuse.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code, "search", "fire", news], capture_output=True, text=True).stdout
    assert "Dubai" in words and not {"cuefuse.model.pipeline", "scipy", "sklearn", "av"} & set(words.split())
