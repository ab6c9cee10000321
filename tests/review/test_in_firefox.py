"""Playback, editing and the one-file page in the system's own Firefox, which Playwright cannot drive."""

import shutil
import socket
import subprocess

import pytest

import cuefuse
from tests.review.driving import GUTTER, SCRIPT

driver = pytest.importorskip("marionette_driver", reason="it is installed on Linux only")
By, Keys = driver.By, driver.keys.Keys


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    if not program:
        pytest.skip("Firefox is not installed: see scripts/install_test_tools.sh")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    profile = tmp_path_factory.mktemp("firefox")
    settings = {
        "marionette.port": port,
        "network.dns.disabled": "true",  # so that it contacts none of its makers' services
        "dom.ipc.processPrelaunch.enabled": "false",
        "fission.autostart": "false",
        "layout.frame_rate": 10,
        "browser.newtab.preload": "false",
        "browser.startup.page": 0,
    }
    (profile / "user.js").write_text("".join(f'user_pref("{name}", {value});\n' for name, value in settings.items()))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            browser = driver.marionette.Marionette(port=port)
            browser.raise_for_port(timeout=120)
            browser.start_session()
            yield browser
        finally:
            process.terminate()


def until(firefox, condition):
    wait = driver.Wait(firefox, timeout=60, interval=0.05, ignored_exceptions=[driver.errors.JavascriptException])
    wait.until(lambda _: firefox.execute_script(f"const $ = (s) => document.querySelector(s); return {condition}"))


def press(firefox, keys):
    firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()


def play(firefox):
    until(firefox, "$('#stage.picture') && $('#player-note').hidden")
    firefox.find_element(By.ID, "play").click()
    until(firefox, "$('video').currentTime > 0.5 && $('.line.current') !== $('.line')")
    return firefox.find_element(By.CSS_SELECTOR, ".line.current .words").text


def test_a_capture_plays_from_the_server_from_the_one_file_and_from_a_copy_beside_it(
    firefox, serve, capture, model, monkeypatch
):
    firefox.navigate(serve(capture).first)
    assert play(firefox) == SCRIPT
    for embedded_bytes in (2**20, 0):
        monkeypatch.setattr("cuefuse.apps.review.pages.EMBEDDED_BYTES", embedded_bytes)
        cuefuse.write_review_page(capture, path := capture.with_name(f"page {embedded_bytes}.html"), model=model)
        firefox.navigate(path.as_uri())
        assert play(firefox) == SCRIPT


def test_editing_by_keyboard_and_mouse(firefox, serve, doubted):
    path, starts = doubted
    firefox.navigate(serve(path).first)
    until(firefox, "$('#segments li')")
    press(firefox, f"n{Keys.DELETE}n{Keys.ENTER}tMine{Keys.ENTER}")
    strip = firefox.find_element(By.ID, "strip").rect
    duration = cuefuse.read_transcript(path).ends[-1]

    def place(time):
        x = strip["x"] + GUTTER + time / duration * (strip["width"] - GUTTER)
        return round(x), round(strip["y"] + strip["height"] - 20)

    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(*place(starts[4])).pointer_down().pointer_move(*place(starts[4] + 10)).pointer_up().perform()
    until(firefox, "$('#said').textContent.startsWith('Moved') && $('#saved').textContent.startsWith('Saved')")
    first, second, third = cuefuse.read_labels(path.with_name("talk.chapters.csv"))
    assert (first.dismissed, second.start_checked, second.title) == ((starts[1],), True, "Mine")
    assert third.start == pytest.approx(starts[4] + 10, abs=1.5)
