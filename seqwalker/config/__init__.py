"""The whole config, and how it is read from a file and from overrides."""

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from seqwalker.config.answers import AnswersConfig
from seqwalker.config.base import BaseConfig
from seqwalker.config.camera import CameraConfig
from seqwalker.config.evaluation import EvaluationConfig
from seqwalker.config.faults import FaultsConfig
from seqwalker.config.gpu import gpu_problem
from seqwalker.config.grounded import GroundedConfig
from seqwalker.config.habitat import HabitatConfig
from seqwalker.config.language import LanguageConfig
from seqwalker.config.localization import LocalizationConfig
from seqwalker.config.lookup import LookupConfig
from seqwalker.config.map import MapConfig
from seqwalker.config.missions import MissionsConfig
from seqwalker.config.perception import PerceptionConfig
from seqwalker.config.planner import PlannerConfig
from seqwalker.config.policy import PolicyConfig
from seqwalker.config.robot import RobotConfig
from seqwalker.config.scene import SceneConfig
from seqwalker.config.settings import RENAMED, AgentName, Common, Settings
from seqwalker.config.training import TrainingConfig
from seqwalker.config.verification import VerificationConfig
from seqwalker.config.yaml_text import parse_yaml
from seqwalker.errors import InputError, cause
from seqwalker.limits import YAML_BYTES, require_file_size
from seqwalker.storage import DAMAGED, open_tensors, user_path

NAMED_CONFIGS = Path(__file__).with_name("named")


class Config(Settings):
    """Every setting, in its group."""

    device: Common[Literal["cpu", "cuda"]] = "cpu"
    """Where the models run."""
    scene: SceneConfig = SceneConfig()
    habitat: HabitatConfig = HabitatConfig()
    robot: RobotConfig = RobotConfig()
    base: BaseConfig = BaseConfig()
    camera: CameraConfig = CameraConfig()
    faults: FaultsConfig = FaultsConfig()
    language: LanguageConfig = LanguageConfig()
    perception: PerceptionConfig = PerceptionConfig()
    map: MapConfig = MapConfig()
    localization: LocalizationConfig = LocalizationConfig()
    policy: PolicyConfig = PolicyConfig()
    planner: PlannerConfig = PlannerConfig()
    verification: VerificationConfig = VerificationConfig()
    lookup: LookupConfig = LookupConfig()
    grounded: GroundedConfig = GroundedConfig()
    answers: AnswersConfig = AnswersConfig()
    missions: MissionsConfig = MissionsConfig()
    evaluation: EvaluationConfig = EvaluationConfig()
    training: TrainingConfig = TrainingConfig()
    agent: Common[AgentName] = Field(
        default_factory=lambda rest: (
            "hybrid" if rest["perception"].labels == "predicted" else "learned"
        )
    )
    """`learned` follows routes with the policy, `grounded` searches the map for landmarks, and
    `hybrid` does whichever a task calls for.

    The default is `hybrid`, or `learned` with the simulator's labels, which only it can use.
    """

    @model_validator(mode="after")
    def _agent_takes_the_labels(self) -> Self:
        if self.agent != "learned" and self.perception.labels == "simulator":
            raise ValueError(
                f"perception.labels: the {self.agent} agent uses predicted labels only"
            )
        return self

    @model_validator(mode="after")
    def _simulator_has_the_faults(self) -> Self:
        if self.scene.simulator != "mesh" and self.faults.are_on:
            raise ValueError("faults: only the mesh simulator has them")
        return self

    @field_validator("device")
    @classmethod
    def _device_works(cls, device: str) -> str:
        if device == "cuda" and (problem := gpu_problem()):
            raise ValueError(problem)
        return device

    @property
    def has_papers_ways(self) -> bool:
        """Whether a setting asks for something that only a policy of sentences has."""
        policy, verification = self.policy, self.verification
        is_own = policy.architecture == "seqwalker" and policy.named_channels > 0
        is_own &= self.map.crop_strides == MapConfig().crop_strides
        is_whole = self.training.whole_share > 0 or policy.memory == "instruction"
        return (
            self.perception.selector != "ordered"
            or verification.has_terms
            or is_whole
            or not is_own
        )

    def changed(self, group: str, **values: object) -> Self:
        """A copy with some of a group's settings replaced. The values are not validated."""
        return self.model_copy(update={group: getattr(self, group).model_copy(update=values)})

    def flat(self) -> dict[str, object]:
        """Every group's settings under their dotted names, as JSON would hold them."""
        groups = self.model_dump(mode="json", exclude={"agent", "device"})
        return {f"{group}.{key}": value for group in groups for key, value in groups[group].items()}


def load_config(
    name_or_file: str = "default", overrides: Iterable[str] = (), *, level: bool = False
) -> Config:
    """Read a named config or a YAML file, then apply `group.key=value` overrides.

    A camera whose pitch is not stated is `level` on a real robot and in the benchmark.
    """
    named = {path.stem: path for path in NAMED_CONFIGS.glob("*.yaml")}
    path = named.get(name_or_file, user_path(name_or_file))
    if not path.is_file():
        raise InputError(f"config {name_or_file} is no file, nor one of {', '.join(sorted(named))}")
    require_file_size(path, YAML_BYTES, "config")
    try:
        values = _without_empty_groups(parse_yaml(path.read_bytes()) or {})
        Config.model_validate(values)
    except (OSError, ValueError) as error:
        raise InputError(f"config {name_or_file}: {_explain(error)}") from error
    try:
        for override in overrides:
            _override(values, override)
        config = Config.model_validate(values)
    except ValueError as error:
        raise InputError(f"setting {_explain(error)}") from error
    config = _with_reading(config)
    if level or config.scene.simulator != "mesh" or "pitch_deg" in config.camera.model_fields_set:
        return config
    return config.changed("camera", pitch_deg=config.camera.floor_pitch_deg)


def _with_reading(config: Config) -> Config:
    """The config with `policy.reads` settled, and with a default agent that can do with it."""
    if "reads" not in config.policy.model_fields_set and (reads := _implied_reading(config)):
        config = config.changed("policy", reads=reads)
    if config.policy.reads == "tasks" and config.has_papers_ways:
        raise InputError(
            "setting policy.reads: the paper's ways need a policy that reads sentences"
        )
    if config.policy.reads == "tasks" or config.agent != "hybrid":
        return config
    if "agent" in config.model_fields_set:
        raise InputError("setting agent: the hybrid agent needs a policy that reads tasks")
    return Config.model_construct(config.model_fields_set, **dict(config, agent="grounded"))


def _implied_reading(config: Config) -> str | None:
    if isinstance(path := config.training.start_from or config.planner.checkpoint, Path):
        # One that cannot be read is refused, with the reason, where it is loaded.
        with suppress(*DAMAGED), open_tensors(path, "numpy") as (header, _):
            return "tasks" if header.get("policy.reads") == "tasks" else "sentences"
    return "sentences" if config.has_papers_ways else None


def _without_empty_groups(values: Any) -> Any:
    """To YAML, a group is null once all its lines are commented out."""
    if not isinstance(values, dict):
        return values
    groups = {key.partition(".")[0] for key in Config().flat()}
    return {key: value for key, value in values.items() if value is not None or key not in groups}


def _explain(error: Exception) -> str:
    """An error in one line. An unknown key gets its new name, or the valid one most like it."""
    if not (isinstance(error, ValidationError) and error.errors()[0]["type"] == "extra_forbidden"):
        return cause(error)
    location, keys = error.errors()[0]["loc"], [*Config().flat()]
    typed = ".".join(str(part) for part in location).lower()  # In this module, `map` is a group.
    if typed in RENAMED:
        return f"{typed} is now called {RENAMED[typed]}"
    if typed in keys and len(location) == 1:
        group, _, name = typed.partition(".")
        return f"{cause(error)}; in a file, {name} is indented under {group}"
    # One that lacks its group, or is in the wrong one, is known by its own name.
    same = [key for key in keys if key.endswith(f".{typed.rpartition('.')[2]}")]
    (nearest,) = get_close_matches(typed, same or [*keys, *Config.model_fields], 1, 0)
    return f"{cause(error)}; the nearest is {nearest}"


def _override(values: dict[str, Any], override: str) -> None:
    key, equals, value = override.partition("=")
    if not equals:
        raise ValueError(f"{override!r} is not KEY=VALUE")
    group, _, name = key.strip().rpartition(".")
    target = values.setdefault(group, {}) if group else values
    if not isinstance(target, dict):
        raise ValueError(f"{key}: {group} is not a group")
    try:
        target[name] = parse_yaml(value)
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from error
