"""A client for a chat model at an OpenAI-compatible address: Ollama, llama.cpp or vLLM."""

import base64
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from seqwalker.errors import InputError, cause, plain_line
from seqwalker.limits import MIB, require_size


@dataclass(frozen=True)
class ChatServer:
    """One model at one address. Nothing goes anywhere else: no proxy is used, no redirect taken."""

    url: str
    """As in `http://127.0.0.1:11434/v1`."""
    model: str
    key_variable: str = ""
    """The environment variable that holds its key, which is so in no config, log or file."""
    timeout_s: float = 60.0

    def complete(
        self,
        prompt: str,
        *,
        system: str = "",
        examples: Sequence[tuple[str, str]] = (),
        jpegs: Sequence[bytes] = (),
        schema: Mapping[str, object] | None = None,
        max_tokens: int = 512,
    ) -> str:
        """The likeliest answer, in JSON if given its `schema`. `examples` are earlier exchanges."""
        urls = (f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" for jpeg in jpegs)
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        turns: list[tuple[str, object]] = [("system", system)] * bool(system)
        for asked, answered in examples:
            turns += ("user", asked), ("assistant", answered)
        turns.append(("user", [*pictures, {"type": "text", "text": prompt}] if jpegs else prompt))
        messages = [{"role": role, "content": content} for role, content in turns]
        request = dict(model=self.model, messages=messages, temperature=0, max_tokens=max_tokens)  # noqa: C408
        if schema:
            described = {"name": "answer", "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": described}
        body = self._post(json.dumps(request))
        try:
            choice = json.loads(body)["choices"][0]
            text = self._without_key(choice["message"]["content"].strip())
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{self.url} gave no chat completion") from None
        if schema and choice.get("finish_reason") == "length":
            raise InputError(f"the model at {self.url} did not finish in {max_tokens} tokens")
        return text

    @property
    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    def _without_key(self, text: str) -> str:
        """Some servers quote the key that they refuse."""
        return text.replace(self._key, "[key]") if self._key else text

    def _post(self, request: str) -> bytes:
        address, headers = urlsplit(self.url), {"Content-Type": "application/json"}
        if self.key_variable:
            if not (self._key and self._key.isascii() and self._key.isprintable()):
                raise InputError(
                    f"the environment variable that is named holds no key for {self.url}"
                )
            headers["Authorization"] = f"Bearer {self._key}"
        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        try:
            with closing(kind(address.netloc, timeout=self.timeout_s)) as connection:
                path = f"{address.path.rstrip('/')}/chat/completions"
                connection.request("POST", path, request, headers)
                response = connection.getresponse()
                body = response.read(MIB + 1)
        except (OSError, HTTPException, UnicodeError) as error:
            raise InputError(
                f"no answer from {self.url}: {self._without_key(cause(error))}"
            ) from None
        require_size(len(body), MIB, f"the answer from {self.url}")
        if response.status != 200:
            said = plain_line(self._without_key(body.decode(errors="replace")))[:200]
            raise InputError(f"{self.url} answered {response.status}: {said}")
        return body
