"""The `answers` settings."""

from typing import Self

from pydantic import PositiveFloat, model_validator

from seqwalker.config.language import Address, VariableName
from seqwalker.config.settings import Common, Fraction, Settings


class AnswersConfig(Settings):
    """The vision-language model that answers [open questions](questions.md#open-questions)."""

    model: Common[str] = ""
    """Its name or folder for transformers or, with `url`, its name there. If empty, none is used.
    """
    url: Address = ""
    """An OpenAI-compatible address, **to which pictures are sent**. If empty, none leaves."""
    key_variable: VariableName = ""
    """The environment variable that holds the server's key, if it wants one."""
    timeout_s: PositiveFloat = 60.0
    """How long the server may stay silent."""
    min_probability: Fraction = 0.75
    """A local model's answer that is less likely than this becomes "I cannot tell"."""
    judge_arrivals: bool = False
    """Whether the model is also shown each thing that the robot reaches, and may say it is not."""

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if (self.url or self.judge_arrivals) and not self.model:
            raise ValueError("url and judge_arrivals need a model")
        return self
