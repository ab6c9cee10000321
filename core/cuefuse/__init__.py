"""Find stories, commercials and events in recordings by fusing what is heard, seen and said.

The public API is listed in `__init__.pyi`. Each name is imported when first used, so that commands start quickly.
"""

import os

import lazy_loader

# Both libraries report usage by default, and read these when they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
