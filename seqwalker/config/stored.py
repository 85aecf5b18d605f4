"""Records the relevant settings in saved files, and checks them against the config on loading.

Each kind of file is bound only to the settings that decide its content. The lists below hold the
beginnings of their dotted names.
"""

from collections.abc import Mapping

from seqwalker.config import Config
from seqwalker.config.settings import RENAMED
from seqwalker.errors import InputError

_BODY = ("scene.simulator", "scene.floor_m", "scene.up", "scene.metres_per_unit", "robot.")
_STEP_LIMIT = "evaluation.steps_per_task"
_AGENT = (
    *_BODY,
    "camera.",
    "perception.",
    "map.",
    "localization.enabled",
    "planner.",
    "evaluation.",
)
_GROUNDED = (
    *("lookup.", "grounded.", "language.model"),
    *("answers.model", "answers.min_probability", "answers.judge_arrivals"),
)

MAP = (
    *("perception.image_text_model", "perception.labels", "map.cell_m", "map.labels"),
    *("lookup.voxel_m", "lookup.area_m"),
)
CHECKPOINT = (
    *("perception.language_model", "map.labels", "map.cell_m", "map.crop_"),
    *("robot.forward_m", "robot.turn_deg", "policy."),
)
TRAINING = (
    *(*_BODY, _STEP_LIMIT, "camera.", "map.", "policy.", "training."),
    *("perception.language_model", "perception.phrase_style", "perception.selector"),
    *("perception.min_belief", "planner.temperature", "planner.stop_probability"),
    *("planner.mask_actions", "planner.seed", "planner.steps_per_phrase", "planner.stall_"),
)
AGENT_EVALUATION = {
    "learned": (*_AGENT, "policy.", "verification.", "lookup."),
    "grounded": (*_AGENT, *_GROUNDED),
    "hybrid": (*_AGENT, "policy.", "verification.", *_GROUNDED),
}
OTHER_EVALUATION = AGENT_EVALUATION["hybrid"]
"""A user's agent may read any of these."""
BASELINE_EVALUATION = (*_BODY, _STEP_LIMIT, "evaluation.precise_start", "planner.seed")

MACHINE = ("planner.checkpoint", "training.precision")
"""These may change when work moves to another machine. A checkpoint is known by its hash."""
PRIVACY = ("map.keep_colour",)
"""These change no result."""
_SENTENCES: dict[str, object] = {"policy.reads": "sentences"}
BEFORE_ADDED = {"planner.skills": [], "evaluation.precise_start": True, **_SENTENCES}
"""What a file that predates a setting was made with. For a setting not listed, its default."""
FORMER_DEFAULTS = {_STEP_LIMIT: 250, "evaluation.precise_start": True, **_SENTENCES}
"""Work that was begun under one of these goes on under it, unless the user sets another."""


def recorded(config: Config, prefixes: tuple[str, ...]) -> dict[str, object]:
    """The settings that a kind of file records, under their dotted names."""
    bound = {k: v for k, v in config.flat().items() if k.startswith(prefixes)}
    return {k: v for k, v in bound.items() if k not in (*MACHINE, *PRIVACY)}


def migrate(header: Mapping[str, object]) -> dict[str, object]:
    """A stored header with its settings under today's names, and those added since filled in."""
    return Config().flat() | BEFORE_ADDED | {RENAMED.get(k, k): v for k, v in header.items()}


def resumed(config: Config, header: Mapping[str, object]) -> Config:
    """The config to go on with stored work under."""
    stored = migrate(header)
    for key, former in FORMER_DEFAULTS.items():
        group, name = key.split(".")
        if stored[key] == former and name not in getattr(config, group).model_fields_set:
            config = config.changed(group, **{name: former})
    return config


def require_same(what: str, header: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    """Refuse a stored thing that was made in another way, naming the first key that differs."""
    stored = migrate(header)
    for key, value in wanted.items():
        if stored.get(key) != value:
            raise InputError(f"{what} was made with {key}={stored.get(key)}, not {value}")
