import json
import re
import time
from http.client import HTTPConnection

import numpy as np
import pytest

import cuefuse
from cuefuse.apps.review.playable import is_playable, write_playable
from cuefuse.io.media.file import Media
from tests.mock_llm import chapters_at, mock_llm
from tests.synthetic import shot, silence, tone, write_sound, write_video


def ask(server, path, *, method="GET", body=None, token=None, **headers):
    connection = HTTPConnection(*server.server_address)
    connection.request(method, f"/{token or server.token}/{path}", body and json.dumps(body), headers)
    with connection.getresponse() as response:
        response.body = response.read()
    connection.close()
    return response


def finished(server, number=0):
    """A recording's page, once it no longer shows the progress."""
    page = ask(server, f"{number}/").body
    while b'http-equiv="refresh"' in page:
        time.sleep(0.1)
        page = ask(server, f"{number}/?waiting").body
    return page


def data_of(server):
    return json.loads(re.search(rb'application/json">(.*?)</script>', finished(server))[1])


def save(server, data, **changes):
    first, *rest = data["draft"]["segments"]
    draft = {"segments": [first | {"checked": True} | changes, *rest], "dismissed": []}
    return ask(server, "0/labels", method="PUT", body={"revision": data["saving"]["revision"], "draft": draft})


def test_only_this_machines_own_page_gets_in(serve, show):
    server = serve(show[0])
    assert server.server_address[0] == "127.0.0.1"
    assert server.token != serve(show[0]).token
    assert ask(server, "0/").status == 200
    for refused in ({"token": "guess"}, {"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}):
        assert ask(server, "0/", **refused).status == 403
        assert ask(server, "0/labels", method="PUT", **refused).status == 403
        assert ask(server, "model", method="PUT", **refused).status == 403
    assert {ask(server, path).status for path in ("1/", "0/media", "0/../talk.vtt", "0/copy")} == {404}


def test_media_is_served_in_ranges(serve, show):
    sound = write_sound(show[0].with_name('新闻, "late".wav'), tone(1))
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
    assert [(s["title"], s["checked"]) for s in data["draft"]["segments"]] == [("Hello", True), ("Later", True)]
    data["saving"]["revision"] = json.loads(save(server, data, title="Hi").body)["revision"]
    assert save(server, data, title="Grüß Gott").status == 200
    assert [path.read_text() for path in folder.glob("*.bak")] == [theirs]
    [recording] = cuefuse.Dataset(folder)
    assert [s.title for s in cuefuse.read_labels(recording.labels, encoding="cp1252")] == ["Grüß Gott", "Later"]


def test_an_edit_never_overwrites_one_made_elsewhere(serve, show):
    server = serve(show[0])
    data = data_of(server)
    assert save(server, data, start=5).status == 409
    assert save(server, data, title="first tab").status == 200
    assert save(server, data, title="first tab").status == 200  # as when the first answer was lost
    assert b"changed elsewhere" in save(server, data, title="second tab").body
    assert data_of(server)["draft"]["segments"][0]["title"] == "first tab"


def test_a_second_review_finds_a_port_of_its_own(serve, show, monkeypatch):
    first = serve(show[0])
    monkeypatch.setattr("cuefuse.apps.review.server.USUAL_PORT", first.port)
    assert ask(serve(show[0], port=None), "0/alive").status == 200
    with pytest.raises(cuefuse.CuefuseError, match="cannot be used"):
        serve(show[0], port=first.port)
    first.stop()
    assert serve(show[0], port=None).port == first.port


def test_a_language_model_is_a_cue_but_no_page_names_its_server_or_key(cli, serve, show, model, monkeypatch):
    monkeypatch.setenv("CUEFUSE_LLM_KEY", key := "a-key-that-is-secret")
    path, page = show[0], show[0].with_name("page.html")
    model.save(stored := path.with_name("gaps.cuefuse"))
    with mock_llm(chapters_at("Meanwhile", "Turning", "In other")) as llm:
        assert cli("review", path, "-m", stored, "--llm", "tiny", "--llm-url", llm.url, "--html", page).status == 0
    assert "On " in page.read_text() and "language model" in page.read_text()
    with mock_llm(lambda prompt: (401, {"error": {"message": f"{key} is wrong"}})) as refusing:
        server = serve(path, llm=cuefuse.LanguageModel("tiny", refusing.url))
        failures = [finished(server).decode(), ask(server, "").body.decode()]
    assert all("The language model failed" in failure for failure in failures)
    assert not re.search(rf"{key}|127\.0\.0\.1", "".join([page.read_text(), *failures]))


def test_the_copy_plays_the_channel_that_was_asked_for(serve, tmp_path):
    server = serve(write_sound(tmp_path / "a.wav", [tone(1), silence(1)]), channel="right")
    while not json.loads(ask(server, "0/copy", method="PUT").body)["ready"]:
        time.sleep(0.02)
    (tmp_path / "copy.mp4").write_bytes(ask(server, "0/copy").body)
    [(block,)] = Media(tmp_path / "copy.mp4").stream([cuefuse.Sound()])
    assert np.abs(block.samples).max() < 0.01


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
