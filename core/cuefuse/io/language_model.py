"""A language model on an OpenAI-compatible server. It is no plugin, so no pipeline or model file can name one."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from cuefuse.base.errors import CuefuseError

KEY_VARIABLE = "CUEFUSE_LLM_KEY"
RETRIES = 4
BYTES_PER_TOKEN = 7
"""Text takes about 4 bytes a token. A server that counts far fewer tokens has dropped part of the prompt."""
SHOWN = 300
"""How many characters of a server's complaint are repeated."""


@dataclass(frozen=True)
class LanguageModel:
    """The model `name` on the server at `url`, such as "http://localhost:11434/v1". Transcripts are sent there.

    Without `key`, the one in the environment variable CUEFUSE_LLM_KEY is sent, if any. `timeout` is for one reply,
    in seconds.
    """

    name: str
    url: str
    key: str | None = field(default=None, repr=False, compare=False)
    timeout: float = 900.0

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        # Neither message repeats the URL, which may hold a key.
        if not is_address:
            raise CuefuseError("the language model's URL must be a web address, as in http://localhost:11434/v1.")
        if parts.username or parts.password or parts.query or parts.fragment:
            raise CuefuseError(f"the language model's URL may hold no password or query. Put a key in {KEY_VARIABLE}.")

    def ask(self, prompt: str, schema: Mapping[str, Any]) -> str:
        """The whole reply, which the server is asked to fit to a JSON Schema. A busy server is tried again."""
        import openai

        key = (self.key or os.environ.get(KEY_VARIABLE, "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise self._failure("the key holds characters that no key has")
        # Given none, the client would take OpenAI's key and account from the environment, and send them to any server.
        client = openai.OpenAI(
            base_url=self.url,
            api_key=key or "none",
            max_retries=RETRIES,
            timeout=self.timeout,
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
        )
        try:
            with client:
                reply = client.chat.completions.create(
                    model=self.name,
                    messages=[{"role": "user", "content": prompt}],
                    response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": dict(schema)}},
                )
            choice, counted = reply.choices[0], reply.usage and reply.usage.prompt_tokens
            text, ending = choice.message.content, choice.finish_reason
        # From None, so that a key which the server echoes reaches no traceback.
        except openai.APITimeoutError:
            raise self._failure(f"no reply came within {self.timeout:g} s") from None
        except openai.APIConnectionError:
            raise self._failure("the server cannot be reached. Check that it runs, and the URL") from None
        except openai.APIStatusError as error:
            said = " ".join((error.message.replace(key, "[key]") if key else error.message).split())[:SHOWN]
            raise self._failure(f"{_meaning(error.status_code)} ({said})") from None
        except (AttributeError, IndexError, TypeError, ValueError):  # the client does not check what it receives
            raise self._failure("the answer is no chat completion. Such URLs mostly end in /v1") from None
        if ending == "length":
            raise self._failure("the reply was cut off. Give the server a longer context or a higher limit on replies")
        if counted and counted * BYTES_PER_TOKEN < len(prompt.encode()):
            raise self._failure(f"the server read only {counted} tokens of the prompt. Give it a longer context")
        if not isinstance(text, str) or not text.strip():
            raise self._failure(f"the reply is empty (it ended with {str(ending)[:30]!r})")
        return text.replace(key, "[key]") if len(key) > 15 else text

    def _failure(self, cause: str) -> CuefuseError:
        return CuefuseError(f"the language model {self.name} at {self.url} failed: {cause}.")


def _meaning(status: int) -> str:
    if status in (401, 403):
        return f"the server refused the key, which is read from {KEY_VARIABLE}"
    if status == 404:
        return "the server has no such model, or the URL lacks its /v1"
    return f"the server was still too busy after {RETRIES + 1} tries" if status == 429 else "the server refused"
