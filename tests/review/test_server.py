import json
import re
from http.client import HTTPConnection

import numpy as np
import pytest

import cuefuse
from cuefuse.apps.review.playable import is_playable, write_playable
from cuefuse.io.media.file import Media
from tests.synthetic import shot, silence, tone, write_sound, write_video


def ask(server, path, *, method="GET", body=None, token=None, **headers):
    connection = HTTPConnection(*server.server_address)
    connection.request(method, f"/{token or server.token}/{path}", body and json.dumps(body), headers)
    with connection.getresponse() as response:
        response.body = response.read()
    connection.close()
    return response


def data_of(server, number=0):
    return json.loads(re.search(rb'application/json">(.*?)</script>', ask(server, f"{number}/").body)[1])


def save(server, data, **changes):
    segments = [data["segments"][0] | {"checked": True} | changes, *data["segments"][1:]]
    return ask(server, "0/labels", method="PUT", body={"revision": data["revision"], "segments": segments})


def test_only_this_machines_own_page_gets_in(serve, show):
    server = serve(show[0])
    assert server.server_address[0] == "127.0.0.1"
    assert server.token != serve(show[0]).token
    assert ask(server, "0/").status == 200
    for refused in ({"token": "guess"}, {"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}):
        assert ask(server, "0/", **refused).status == 403
        assert ask(server, "0/labels", method="PUT", **refused).status == 403
    assert {ask(server, path).status for path in ("1/", "0/media", "0/../talk.vtt", "0/copy")} == {404}


def test_media_is_served_in_ranges(serve, show):
    sound = show[0].with_suffix(".wav")
    write_sound(sound, tone(1))
    server, whole = serve(sound), sound.read_bytes()
    assert ask(server, "0/media").body == whole
    for asked, part in {"10-19": whole[10:20], "100-": whole[100:], "-7": whole[-7:], "5-9999999": whole[5:]}.items():
        response = ask(server, "0/media", Range=f"bytes={asked}")
        assert (response.status, response.body) == (206, part)
    assert response.headers["Content-Range"] == f"bytes 5-{len(whole) - 1}/{len(whole)}"
    assert ask(server, "0/media", Range=f"bytes={len(whole)}-").status == 416


@pytest.mark.parametrize("name", ["talk.chapters.txt", "talk.chapters.csv"])
def test_an_existing_label_file_is_shown_and_kept(serve, show, name):
    theirs = "0:00 Hello\n1:00 Later\n" if name.endswith("txt") else "start;title;my notes\n0;Hello;keep\n60;Later;\n"
    folder = show[0].parent
    (folder / name).write_text(theirs)
    server = serve(show[0])
    data = data_of(server)
    assert [(s["title"], s["checked"]) for s in data["segments"]] == [("Hello", True), ("Later", True)]
    data["revision"] = json.loads(save(server, data, title="Hi").body)["revision"]
    assert save(server, data, title="Grüß Gott").status == 200
    assert [path.read_text() for path in folder.glob("*.bak")] == [theirs]
    [recording] = cuefuse.Dataset(folder)
    assert [s.title for s in cuefuse.read_labels(recording.labels, encoding="cp1252")] == ["Grüß Gott", "Later"]


def test_an_edit_never_overwrites_one_made_elsewhere(serve, show):
    server = serve(show[0])
    data = data_of(server)
    assert save(server, data, start=5).status == 409
    assert save(server, data, title="first tab").status == 200
    assert b"changed elsewhere" in save(server, data, title="second tab").body
    assert data_of(server)["segments"][0]["title"] == "first tab"


def test_a_folder_lists_its_recordings_and_says_what_is_wrong_with_one(serve, show):
    folder = show[0].parent
    cuefuse.testing.write_show(folder, "<b>", seed=1)
    (folder / "talk.chapters.csv").write_text("start,end\n0,50\n20,60\n")
    server = serve(folder)
    assert b"&lt;b&gt;" in ask(server, "").body
    assert data_of(server, 0)["segments"][0]["checked"]
    assert b"talk.chapters.csv, line 3" in ask(server, "1/").body


@pytest.mark.parametrize(("name", "codec"), [("a.ts", "libx264"), ("a.mpg", "mpeg2video")])
def test_a_playable_copy_keeps_the_clock(tmp_path, name, codec):
    sound = np.r_[silence(1), tone(1)]
    write_video(tmp_path / name, shot(1, 1) + shot(2, 1), codec=codec, sound=sound, sound_codec="mp2")
    source, copy = Media(tmp_path / name), Media(tmp_path / "copy.mp4")
    write_playable(source, copy.path)
    assert (is_playable(source), is_playable(copy)) == (False, True)

    def cut_and_onset(media):
        frames = [frame for (frame,) in media.stream([cuefuse.Frames(width=32)])]
        changes = np.abs(np.diff([frame.pixels.astype(int) for frame in frames], axis=0)).mean(axis=(1, 2, 3))
        [(block,)] = media.stream([cuefuse.Sound()])
        return frames[changes.argmax() + 1].time, np.argmax(np.abs(block.samples) > 0.1) / block.rate

    assert cut_and_onset(copy) == pytest.approx(cut_and_onset(source), abs=0.05)


def test_read_only_pages_for_a_folder(cli, show):
    folder = show[0].parent
    cuefuse.testing.write_show(folder / "older", "a b", seed=1)
    assert cli("review", folder, "-p", "equal_spacing", "--html", folder).status == 0
    assert 'href="older/a%20b.review.html"' in (folder / "review.html").read_text()
    assert 'href="../review.html"' in (folder / "older" / "a b.review.html").read_text()
    assert len(cuefuse.Dataset(folder)) == 2
    assert "never written over" in cli("review", show[0], "-p", "equal_spacing", "--html", show[0]).err
