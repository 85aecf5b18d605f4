"""The study file: conditions, each a change to the config, and the tables that compare them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, JsonValue, model_validator

from seqwalker.config import Config, load_config
from seqwalker.config.settings import AgentName, BaselineName, Settings
from seqwalker.config.yaml_text import parse_yaml
from seqwalker.errors import InputError, refusing
from seqwalker.limits import YAML_BYTES, require_file_size

PAPERS_TABLES = Path(__file__).with_name("study.yaml")

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*$")]
"""It names a folder too."""
Measure = Literal["driving", "routes"]


class Condition(Settings):
    """One row of an ablation: an agent, and the settings in which it differs."""

    agent: Literal[AgentName, BaselineName] = "learned"
    config: str | None = None
    """A config to take in the place of the command's."""
    keep: tuple[str, ...] = ()
    """The groups and settings that stay the command's all the same."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    train: bool = False
    """Train a policy under these settings first, and drive with that."""

    def applied(self, name_or_file: str, overrides: Sequence[str]) -> Config:
        """The condition's config. Its own settings override the command's `--set`."""
        commands, kept = (
            load_config(name_or_file, overrides, level=True).flat(),
            dict[str, object](),
        )
        for name in self.keep:
            if not (keys := [key for key in commands if name in (key, key.partition(".")[0])]):
                raise InputError(f"it keeps {name}, which is no group and no setting")
            kept |= {key: commands[key] for key in keys}
        agent = self.agent if self.agent in get_args(AgentName) else "learned"
        own = kept | self.set | {"agent": agent}
        changes = [f"{key}={json.dumps(value)}" for key, value in own.items()]
        return load_config(self.config or name_or_file, [*overrides, *changes], level=True)


class Table(Settings):
    """One table of an ablation: the conditions that it compares, and how they are measured."""

    model_config = Settings.model_config | {"coerce_numbers_to_str": True}

    title: str
    measure: Measure
    """`driving` is closed-loop. On `routes` the expert drives, and the selector only watches."""
    rows: Annotated[dict[str, Name], Field(min_length=1)]
    plot: Literal["success", "turn_backs"] = "success"
    """Success is ordered success when driving, and CPsubI on routes."""
    run: bool = True
    """If not, it is measured only when asked for by name."""


class Study(Settings):
    """An ablation study: its conditions and tables, by name."""

    conditions: dict[Name, Condition]
    tables: Annotated[dict[Name, Table], Field(min_length=1)]

    @model_validator(mode="after")
    def _rows_name_conditions(self) -> Self:
        for name, table in self.tables.items():
            for row in table.rows.values():
                if row not in self.conditions:
                    raise ValueError(f"table {name} names {row}, which is no condition")
                if table.measure == "routes" and self.conditions[row].agent != "learned":
                    raise ValueError(f"table {name}: only the learned agent selects phrases")
        return self

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.is_file():
            raise InputError(f"study {path} is no file")
        require_file_size(path, YAML_BYTES, "study")
        with refusing(f"study {path}", OSError, ValueError):
            return cls.model_validate(parse_yaml(path.read_bytes()))

    def work(self, only: Sequence[str]) -> list[tuple[Measure, str]]:
        """What to measure for these tables, or for all that run by default: each thing once."""
        for name in only:
            if name not in self.tables:
                raise InputError(f"the study has no table {name}, only {', '.join(self.tables)}")
        tables = [self.tables[name] for name in only] or [t for t in self.tables.values() if t.run]
        return list(dict.fromkeys((t.measure, row) for t in tables for row in t.rows.values()))
