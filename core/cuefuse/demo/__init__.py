"""The bundled bulletin: made-up stories and a commercial, with its transcript and labels beside it."""

from pathlib import Path

BULLETIN = Path(__file__).with_name("bulletin.mp4")
