"""The groups of settings: each value with its default, its bounds and its reason."""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from seqwalker.perception.phrases import Style

Fraction = Annotated[float, Field(ge=0, le=1)]
NonNegative = Annotated[float, Field(ge=0)]
Channels = Annotated[int, Field(gt=0, multiple_of=4)]
FieldOfView = Annotated[float, Field(gt=10, lt=170)]
Pixels = Annotated[int, Field(ge=16, le=2048)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class SceneConfig(Settings):
    simulator: Literal["mesh", "habitat"] = "mesh"
    folder: UserPath = Path()
    """Scene files are named relative to this, as R2R's `mp3d/ID/ID.glb` are."""
    floor_m: float | None = None
    """The height of the mesh simulator's floor. If unset, the lowest large level that faces up."""


class HabitatConfig(Settings):
    python: UserPath | None = None
    """An interpreter that has habitat-sim, which seldom fits beside ROS and torch."""
    dataset_config: UserPath | None = None
    """A `.scene_dataset_config.json`. If unset, the one in the scene's folder or its parent."""
    gpu: Annotated[int, Field(ge=-1)] = 0
    """The CUDA device that renders; -1 takes any EGL device, such as Mesa's on a CPU."""


class RobotConfig(Settings):
    radius_m: PositiveFloat = 0.18
    """A TurtleBot 4, with a little to spare."""
    height_m: PositiveFloat = 1.4
    """Anything higher is passed under."""
    climb_m: PositiveFloat = 0.08
    """Anything lower, such as a rug or a threshold, is floor."""
    forward_m: PositiveFloat = 0.25
    turn_deg: Annotated[float, Field(ge=1, le=90)] = 15.0
    """This and `forward_m` are the paper's steps."""
    sliding: bool = False
    """Habitat's agent slides along what it hits. A real base does not."""

    @property
    def turn_rad(self) -> float:
        return math.radians(self.turn_deg)


class BaseConfig(Settings):
    """Driving a real base. The limits are within a TurtleBot 4's."""

    speed_m_s: PositiveFloat = 0.3
    acceleration_m_s2: PositiveFloat = 0.9
    turn_rad_s: PositiveFloat = 1.0
    turn_acceleration_rad_s2: PositiveFloat = 3.0
    blend: bool = True
    """The planner decides the step after a forward one on the way, and the robot need not halt."""
    margin_m: NonNegative = 0.03
    """The obstacle stop keeps this much clear beyond the end of a step."""
    hold_after_s: PositiveFloat = 0.35
    """The robot stands still once a sensor or the planner is this silent: 3 frames at 10 Hz."""
    fault_after_s: PositiveFloat = 3.0
    """And the instruction ends after this long."""


class CameraConfig(Settings):
    """The simulated camera, and where any camera sits on the base. The defaults are R2R-CE's."""

    width: Pixels = 224
    height: Pixels = 224
    fov_deg: FieldOfView = 90.0
    position_m: tuple[float, float, float] = (0.0, 0.0, 1.25)
    roll_deg: float = 0.0
    pitch_deg: float = 0.0
    """Positive looks down."""
    yaw_deg: float = 0.0


class PerceptionConfig(Settings):
    phrase_style: Style = "period"
    """The paper's Types IV, II, III and I."""
    image_text_model: str = "google/siglip2-base-patch16-224"
    """A SigLIP (1 or 2) name or folder for transformers, or `open_clip:ARCHITECTURE/WEIGHTS`."""
    language_model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    """Of the vision pass. `auto` takes bfloat16 if native, or else int8 for SigLIP on x86."""
    selector: Literal["ordered", "entropy", "maximum", "whole"] = "ordered"
    entropy_threshold_bits: NonNegative = 0.65
    """The paper's best value."""
    image_weight: NonNegative = 0.2
    """Tempers the image's evidence in `ordered`: one view after another is much the same view."""
    min_belief: Annotated[float, Field(gt=0, lt=0.5)] = 0.05
    """`ordered` drops a phrase that is less likely than this, so that small doubts never add up."""
    labels: Literal["predicted", "simulator"] = "predicted"
    label_every_steps: PositiveInt = 3
    """The learned agent predicts labels this often: every 45 degrees, or every 0.75 m."""
    min_label_probability: Fraction = 0.6
    """A patch that is less sure of its label has none."""
    segmenter: str | None = None
    """A segmentation model's name or folder, to predict the labels in the place of the patches."""


class MapConfig(Settings):
    labels: Annotated[tuple[str, ...], Field(min_length=1, max_length=255)] = (
        *("doorway", "sofa", "armchair", "chair", "dining table", "coffee table", "desk"),
        *("bookshelf", "bed", "nightstand", "wardrobe", "chest of drawers", "television"),
        *("floor lamp", "potted plant", "refrigerator", "stove", "kitchen counter", "sink"),
        *("toilet", "bathtub", "washing machine", "piano", "fireplace", "trash can"),
    )
    """Labels 1 and up; 0 is anything else. These are all that generated instructions name."""
    cell_m: Annotated[float, Field(ge=0.02, le=1)] = 0.1
    range_m: Annotated[float, Field(gt=0, le=20)] = 7.0
    """Enough to fill the wide crop."""
    depth_columns: Pixels = 45
    """Depth is thinned to about this width, so maps look alike in training and on any camera."""
    label_height_m: PositiveFloat = 2.3
    """Labels count up to here: over a doorway's lintel and under the ceiling."""
    clearing_margin_m: PositiveFloat = 0.2
    """An obstacle has gone once the camera sees this far past it, well beyond depth noise."""
    drop_range_m: NonNegative = 3.0
    """A step down within this distance is an obstacle. Further off, a slight tilt makes one."""
    crop_cells: Annotated[int, Field(ge=16, le=256, multiple_of=16)] = 64
    crop_strides: Annotated[tuple[PositiveInt, ...], Field(min_length=1)] = (1, 2)
    """Map cells to a crop cell, for each crop: one to steer by, and one to see across a room."""


class PolicyConfig(Settings):
    """The network's shape. A checkpoint carries its own copy."""

    channels: tuple[Channels, Channels, Channels, Channels] = (8, 32, 48, 64)
    kernel: Literal[3, 5, 7] = 3
    downsample: Literal["stride", "pool"] = "stride"
    """Striding costs a quarter of the paper's pooling."""
    attention_blocks: Annotated[int, Field(ge=0, le=4)] = 1
    """How many blocks, counted from the last, end in attention."""
    named_channels: Annotated[int, Field(ge=0)] = 4
    """Channels in which the text marks the labels that it names; 0 gives the paper's one-hot."""
    width: Annotated[int, Field(ge=16, multiple_of=8)] = 192
    memory: Literal["phrase", "instruction"] = "phrase"
    """What the recurrent state and the pose input start afresh with."""


class PlannerConfig(Settings):
    checkpoint: UserPath | None = None
    """The shipped weights, if unset."""
    temperature: NonNegative = 0.5
    """Of action sampling; 0 takes the argmax, which can get stuck."""
    stop_probability: Fraction | None = 0.5
    """Stop at this probability; if unset, stopping competes as any action does."""
    guard_moves: bool = True
    """Never undo the last turn, nor step into what the map or a bump has shown."""
    seed: Annotated[int, Field(ge=0)] = 0
    steps_per_phrase: PositiveInt = 125
    """An instruction may take this many steps for each of its phrases."""
    stall_steps: PositiveInt = 60
    """This many steps without reaching new ground is `no_progress`: over two full spins."""
    stall_cell_m: PositiveFloat = 0.5
    """Ground is counted in squares of this size."""


class VerificationConfig(Settings):
    """Algorithm 1. With both terms off, nothing is verified."""

    order_term: bool = False
    similarity_term: bool = False
    adaptive: bool = True
    scale: PositiveFloat = 0.4
    """Multiplies the paper's numbers below, which are CLIP's, to suit the model's cosines."""
    initial: float = 0.30
    minimum: float = 0.05
    decay: NonNegative = 0.01
    decay_every: PositiveInt = 10
    fall: NonNegative = 0.05
    rise: NonNegative = 0.03
    retries_per_place: PositiveInt = 1
    place_m: PositiveFloat = 0.5
    """Poses this close are one place."""

    @property
    def enabled(self) -> bool:
        return self.order_term or self.similarity_term


class LookupConfig(Settings):
    """Matching text with the map. A score is a lead over the rivals, in the model's logits."""

    voxel_m: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (0.25, 0.25, 0.35)
    """About what a patch covers at 2 m."""
    area_m: PositiveFloat = 0.6
    """Whole images' embeddings, which tell rooms apart, are kept in squares of this size."""
    smoothing_m: PositiveFloat = 0.17
    """More than this, and a bin is lost in the floor around it."""
    min_weight: NonNegative = 8.0
    """Thinned pixels that must have shown a place. A stray patch or two can match anything."""
    same_cosine: Fraction = 0.956
    """A common sight whose name is this close to a text is that thing: a telly is a television."""
    use_cosine: Fraction = 0.9
    """A purpose this close to a known use of some thing asks for that thing."""
    sure: float = 5.0
    """At this score the robot stops searching and goes."""
    enough: float = 1.8
    """With nothing better in the whole home, this is a find."""
    faint: float = -1.0
    """Before it gives up, the robot takes a closer look at anything over this."""


class GroundedConfig(Settings):
    depth_columns: Pixels = 112
    """Finer than `map.depth_columns`, so that a plan allows for the legs of chairs."""
    margin_m: NonNegative = 0.07
    """Kept clear beyond the robot's radius, since a cell is not a point."""
    comfort_m: PositiveFloat = 0.25
    """Kept clear as well, wherever there is room."""
    reach_m: PositiveFloat = 1.2
    """How near the robot ends to where a thing matches best. The thing's edge is 0.3 m nearer."""
    pass_m: PositiveFloat = 1.35
    """And how near it comes to each stop on the way."""
    search_m: PositiveFloat = 3.2
    """Ground counts as searched once seen from this near. Further off, a bin is under a patch."""
    study_m: PositiveFloat = 1.7
    """A thorough search also sees the ground beside every wall and thing from this near."""
    look_every_m: PositiveFloat = 0.7
    look_every_deg: PositiveFloat = 40.0
    """Views that differ by less than these are not worth another vision pass."""
    patience_steps: PositiveInt = 340
    """Over a search of this length, what the robot settles for falls from `sure` to `enough`."""
    waypoint_steps: PositiveInt = 60
    """What a route only passes is searched for this long, then left out."""
    steps_per_task: PositiveInt = 1500
    """Enough to search a large house."""


class EvaluationConfig(Settings):
    steps_per_task: PositiveInt = 250
    """An episode is cut off after this many steps for each of its goals. R2R-CE allows 500."""
    survey_m: Annotated[float, Field(ge=0.5)] = 2.0
    """A known map is made from all round, at points this far apart: at least one in each room."""


class TrainingConfig(Settings):
    seed: Annotated[int, Field(ge=0)] = 0
    start_from: Literal["shipped"] | UserPath | None = None
    """A checkpoint to go on from, in the place of random weights."""
    rounds: PositiveInt = 20
    """Each collects, then learns."""
    teacher_rounds: PositiveInt = 2
    """So many of them are teacher forcing, and the rest are DAgger."""
    expert_decay: Fraction = 0.8
    """In DAgger round n the expert acts with this probability to the power n."""
    episodes_per_round: PositiveInt = 150
    episodes_per_shard: PositiveInt = 25
    """One process drives these side by side. A round needs a shard for each, or some stand idle."""
    learn_frames: PositiveInt = 72_000
    """A round's. Learning these takes about as long as collecting the round did."""
    buffer_rounds: PositiveInt = 16
    """The newest rounds are kept on disk, to learn from."""
    batch_frames: PositiveInt = 200
    """Over all processes, so that their number does not change the recipe."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of the forward pass; weights stay in float32. `auto` asks the hardware."""
    learning_rate: PositiveFloat = 1.5e-3
    weight_decay: NonNegative = 0.05
    inflection_weight: PositiveFloat = 2.0
    """Of the steps where the expert's action changes."""
    progress_weight: NonNegative = 1.0
    target_weight: NonNegative = 0.7
    """Of the loss on where the phrase ends, which says far more a frame than the action does."""
    naming_weight: NonNegative = 0.3
    """Of the loss on which labels a text names."""
    label_noise: Fraction = 0.6
    """The share of episodes whose labels are spoiled as predicted ones are."""
    pose_noise: Fraction = 0.3
    """The share of episodes that are mapped from a pose that drifts and jitters."""
    other_cameras: Fraction = 0.4
    """The share of visits to a scene that draw a camera from the three ranges below."""
    camera_height_m: tuple[PositiveFloat, PositiveFloat] = (0.3, 1.4)
    camera_fov_deg: tuple[FieldOfView, FieldOfView] = (60.0, 90.0)
    camera_pitch_deg: tuple[float, float] = (-5.0, 20.0)
    whole_share: Fraction = 0.0
    """The share of steps that read the whole instruction in the place of their true phrase."""
    language_model: Literal["frozen", "lora", "full"] = "frozen"
    """Frozen, it reads each text once. Otherwise it learns too, and the checkpoint carries it."""
    language_learning_rate: PositiveFloat = 2e-5
    """Low, so that it keeps what it knows. LoRA's adapters take ten times this."""
    lora_rank: PositiveInt = 8
