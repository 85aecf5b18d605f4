"""The `language` settings, and the kinds of value that name a chat server."""

import re
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, PositiveFloat, model_validator

from seqwalker.config.settings import Settings


def _address(url: str) -> str:
    """Settings are stored with results, so an address may hold no secret. None is quoted."""
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname):
        raise ValueError("an address is like http://127.0.0.1:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("an address holds no key or password: use key_variable")
    return url


def _variable(name: str) -> str:
    if not re.fullmatch(r"(?:[A-Z_][A-Z0-9_]{0,63})?", name):
        raise ValueError("give the name of an environment variable, in capitals, and not the key")
    return name


Address = Annotated[str, AfterValidator(_address)]
VariableName = Annotated[str, AfterValidator(_variable)]


class LanguageConfig(Settings):
    """A [language model](language-models.md) that reads instructions, in the parser's place."""

    url: Address = ""
    """An OpenAI-compatible address, such as `http://127.0.0.1:11434/v1`. If empty, none is used."""
    model: str = ""
    """The model's name there."""
    key_variable: VariableName = ""
    """The environment variable that holds the server's key, if it wants one."""
    timeout_s: PositiveFloat = 60.0
    """How long the server may stay silent."""

    @model_validator(mode="after")
    def _names_both(self) -> Self:
        if bool(self.url) != bool(self.model):
            raise ValueError("a language model needs both url and model")
        return self
