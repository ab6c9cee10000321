import json
import shutil
from difflib import SequenceMatcher

import numpy as np
import pytest
from safetensors.numpy import load_file

import cuefuse
from cuefuse import CuefuseError
from cuefuse.toolkit.tokens import words_of
from cuefuse_plugins.speech import recogniser as recognising
from cuefuse_plugins.speech import whisper
from cuefuse_plugins.speech.recogniser import Recogniser, before_loop
from cuefuse_plugins.speech.transcription import transcribe
from cuefuse_plugins.speech.whisper_weights import full_name, tokenizer_of, whisper_weights
from tests.synthetic import noise, silence, tone, write_sound


def hear(path, **settings):
    overrides = {f"extractors.whisper.{name}": value for name, value in ({"model": "tiny"} | settings).items()}
    return cuefuse.extract(path, "words", overrides=overrides)


def likeness(texts, others):
    return SequenceMatcher(None, words_of(" ".join(texts)), words_of(" ".join(others)), autojunk=False).ratio()


def test_sentences_keep_their_times_across_silence_and_a_very_quiet_speaker(tmp_path, excerpt, script):
    sound = np.concatenate([silence(12), excerpt(29.4, 39), tone(8), excerpt(39, 47.5) / 100, silence(5)])
    words = hear(write_sound(tmp_path / "talk.flac", sound))
    said = script.between(29.4, 47.5)
    assert likeness(words.texts, said.texts) > 0.8
    for start in said.starts - 29.4 + [12, 12, 20, 20]:
        assert np.abs(words.starts - start).min() < 0.3
    assert words.meta["language"] == "en"
    assert words.examined is None


def test_no_words_are_invented_for_silence_music_or_noise(tmp_path, excerpt):
    words = hear(write_sound(tmp_path / "none.flac", np.concatenate([silence(5), excerpt(79, 86), noise(5)])))
    assert len(words) == 0


def test_noise_that_was_taken_for_speech_gives_no_words(excerpt):
    recogniser = Recogniser("openai/whisper-tiny", device="cpu", threads=1)
    assert not len(transcribe(recogniser, [excerpt(79, 86)], np.array([[0, 7.0]]), language=None, beam=1))


def test_a_row_a_word_and_only_over_chosen_spans(tmp_path, excerpt):
    (tmp_path / "talk.parts.csv").write_text("start,end\n5,9.7\n")
    parts = {"use": "features", "file": "parts", "holds": "spans"}
    overrides = {"extractors": {"parts": parts, "whisper": {"model": "tiny", "over": "parts", "rows": "words"}}}
    words = cuefuse.extract(write_sound(tmp_path / "talk.flac", excerpt(29.4, 44)), "words", overrides=overrides)
    assert words.examined.tolist() == [[5, 9.7]]
    assert words.texts[:2] == ("The", "plan")
    assert words.starts[0] >= 5 and words.ends[-1] <= 9.7


def test_resumed_equals_uninterrupted_on_any_number_of_threads(tmp_path, excerpt, monkeypatch):
    path = write_sound(tmp_path / "talk.flac", excerpt(0, 39))
    monkeypatch.setattr(whisper, "FEWEST", 1)
    monkeypatch.setenv("CUEFUSE_CACHE", str(tmp_path / "whole"))
    whole, calls = hear(path), []

    def failing_once(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError("the power went")
        return transcribe(*arguments, **options)

    monkeypatch.setattr(whisper, "transcribe", failing_once)
    monkeypatch.setattr("cuefuse.extraction.engine.available_cores", lambda: 1)
    monkeypatch.setenv("CUEFUSE_CACHE", str(tmp_path / "resumed"))
    with pytest.raises(CuefuseError, match="the power went"):
        hear(path)
    assert hear(path) == whole
    assert len(calls) == 3


def test_speech_that_whisper_skips_is_heard_again(excerpt, script):
    class Forgetful(Recogniser):
        def hear(self, windows, **options):
            heard = super().hear(windows, **options)
            return [heard[0]._replace(words=heard[0].words[:15])] if len(windows[0]) > 14 * 16_000 else heard

    said = script.between(29.4, 44)
    speech = np.column_stack([said.starts, said.ends]) - 29.4
    recogniser = Forgetful("openai/whisper-tiny", device="cpu", threads=1)
    words = transcribe(recogniser, [excerpt(29.4, 44)], speech, language="en", beam=1)
    assert likeness(["".join(words.texts)], said.texts) > 0.8


@pytest.mark.parametrize(
    ("tokens", "kept"),
    [
        ([1, 2, *[7, 8, 9] * 20], [1, 2, 7, 8, 9]),
        ([1, *[5] * 40, 2], [1, 5]),
        ([1, 5, 5, 5, 2], [1, 5, 5, 5, 2]),
        ([*range(10), *range(10), 3], [*range(10), *range(10), 3]),
        ([], []),
    ],
)
def test_a_loop_is_cut_after_its_first_turn_and_ordinary_repetition_is_kept(tokens, kept):
    assert before_loop(tokens) == kept


def test_weights_by_size_name_and_folder(tmp_path, monkeypatch):
    folder = whisper_weights("tiny")
    assert whisper_weights("openai/whisper-tiny") == folder
    assert whisper_weights(str(folder)) == folder

    source = cuefuse.fetch_weights("openai/whisper-tiny", files=["model.safetensors"])
    monkeypatch.setattr("cuefuse.toolkit.conversion.converted_weights_folder", lambda: tmp_path / "kept")
    fresh = whisper_weights(str(source))
    assert list((tmp_path / "kept").iterdir()) == [fresh]
    assert (fresh / "model.bin").read_bytes() == (folder / "model.bin").read_bytes()

    damaged = shutil.copytree(source, tmp_path / "damaged", ignore=shutil.ignore_patterns("*.safetensors"))
    with pytest.raises(CuefuseError, match=r"lacks model\.safetensors"):
        whisper_weights(str(damaged))
    (damaged / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(CuefuseError, match="damaged"):
        whisper_weights(str(damaged))


def test_names_mean_what_they_do_in_whisper():
    assert list(map(full_name, ["large", "large-v1", "turbo", "distil-large-v3", "someone/large"])) == [
        *("openai/whisper-large-v3", "openai/whisper-large", "openai/whisper-large-v3-turbo"),
        *("distil-whisper/distil-large-v3", "someone/large"),
    ]


def test_a_ctranslate2_repository_is_taken_as_it_is(tmp_path, monkeypatch):
    repository, commit = tmp_path / "models--someone--faster-whisper", "0" * 40
    snapshot = shutil.copytree(whisper_weights("tiny"), repository / "snapshots" / commit)
    (snapshot / "tokenizer.json").unlink()
    for path, text in (("refs/main", commit), (f".no_exist/{commit}/tokenizer.json", "")):
        (repository / path).parent.mkdir(parents=True)
        (repository / path).write_text(text)
    with monkeypatch.context() as patch:
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        assert whisper_weights("someone/faster-whisper") == snapshot
    assert tokenizer_of(snapshot).read_bytes() == (whisper_weights("tiny") / "tokenizer.json").read_bytes()


def test_a_bare_fine_tuned_model_in_shards_of_bfloat16(tmp_path, monkeypatch, excerpt, script):
    source, folder = cuefuse.fetch_weights("openai/whisper-tiny", files=["model.safetensors"]), tmp_path / "tuned"
    folder.mkdir()
    config = json.loads((source / "config.json").read_text()) | {"suppress_tokens": None, "begin_suppress_tokens": None}
    (folder / "config.json").write_text(json.dumps(config))
    tensors = load_file(source / "model.safetensors")
    shards = {name: f"model-{number % 2}.safetensors" for number, name in enumerate(tensors)}
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    for shard in set(shards.values()):
        header, data = {}, bytearray()
        for name in (name for name in tensors if shards[name] == shard):
            offsets = [len(data), len(data) + 2 * tensors[name].size]
            header[name] = {"dtype": "BF16", "shape": tensors[name].shape, "data_offsets": offsets}
            data += (tensors[name].view("<u4") >> 16).astype("<u2").tobytes()
        text = json.dumps(header).encode()
        (folder / shard).write_bytes(len(text).to_bytes(8, "little") + text + data)
    monkeypatch.setattr("cuefuse.toolkit.conversion.converted_weights_folder", lambda: tmp_path / "kept")
    words, said = (
        hear(write_sound(tmp_path / "talk.flac", excerpt(29.4, 44)), model=str(folder)),
        script.between(29.4, 44),
    )
    assert likeness(words.texts, said.texts) > 0.8
    assert words.meta["language"] == "en"
    assert max(np.abs(words.starts - start).min() for start in said.starts - 29.4) < 0.5


def test_no_words_are_lost_where_a_window_holds_more_than_whisper_writes(excerpt, script, monkeypatch):
    monkeypatch.setattr(recognising, "MOST_TOKENS", 20)  # as 224 is for Telugu
    recogniser = Recogniser("openai/whisper-tiny", device="cpu", threads=1)
    [heard] = recogniser.hear([excerpt(29.4, 44)], language="en", beam=1)
    assert likeness(["".join(word.text for word in heard.words)], script.between(29.4, 44).texts) > 0.85
    assert [word.start for word in heard.words] == sorted(word.start for word in heard.words)


def test_a_vocabulary_gives_the_spelling_of_names(tmp_path, excerpt, cli):
    path, names = write_sound(tmp_path / "talk.flac", excerpt(0, 9)), tmp_path / "names.txt"
    names.write_text("Port Egzampel\nHarbour Bridge\n")
    result = cli("extract", path, "words", "--set", "extractors.whisper.model=tiny", "--vocabulary", names, "-f", "csv")
    assert "Harbour Bridge" in result.out
    assert "Harbour Bridge" not in " ".join(hear(path).texts)
    with pytest.raises(CuefuseError, match="Give fewer names"):
        tiny = {"extractors.whisper.model": "tiny"}
        cuefuse.extract(path, "words", vocabulary=[f"Zbigniew {n}" for n in range(90)], overrides=tiny)


def test_an_unknown_language_is_refused_before_any_decoding(tmp_path):
    with pytest.raises(CuefuseError, match="language"):
        hear(write_sound(tmp_path / "talk.flac", silence(1)), language="xx")
