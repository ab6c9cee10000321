import json

import pytest

from cuefuse import read_labels, read_transcript
from cuefuse.io.exchange.reading import content_of, is_transcript


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def rows(saved):
    """Reads a transcript, which must be known for one."""

    def read(name, content, **options):
        path = saved(name, content)
        assert is_transcript(path)
        text = read_transcript(path, **options)
        return list(zip(text.starts.tolist(), text.ends.tolist(), text.texts, text.speakers, strict=True))

    return read


@pytest.fixture
def labels(saved):
    """Reads labels, which must not pass for a transcript."""

    def read(name, content, **options):
        path = saved(name, content)
        assert content_of(path) != "transcript"
        return [(s.start, s.end, s.label, s.title) for s in read_labels(path, **options)]

    return read
