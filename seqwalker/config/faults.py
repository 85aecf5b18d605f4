"""The `faults` settings."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from seqwalker.config.settings import Common, Fraction, Settings

Degrees = Annotated[float, Field(ge=-30, le=30)]
Offset = Annotated[float, Field(ge=-0.2, le=0.2)]
Scale = Annotated[float, Field(ge=0.5, le=2)]
Share = Annotated[float, Field(ge=0, le=0.25)]

REALISTIC = {
    "pitch_error_deg": 2.0,
    "roll_error_deg": 1.0,
    "height_error_m": 0.02,
    "stray_share": 0.001,
    "range_codes": True,
    "distortion": (-0.1, 0.03, 0.001, -0.0005, 0.0),
    "own_base_share": 0.03,
    "glossy_share": 0.05,
    "glass": True,
    "depth_scale": (1.325, 1.0),
    "depth_offset_m": (0.0, 0.02, 0.0),
    "odometry_delay_s": 0.04,
}


class FaultsConfig(Settings):
    """Faults of the mesh simulator's sensors. Training and evaluation never have them."""

    preset: Common[Literal["none", "realistic"]] = "none"
    """`realistic` turns on the usual simulated sensor faults, unless they are set themselves."""
    pitch_error_deg: Degrees = 0.0
    """How much further down the camera looks than `camera.pitch_deg` states."""
    roll_error_deg: Degrees = 0.0
    """How much further it is rolled than `camera.roll_deg` states."""
    height_error_m: Offset = 0.0
    """How much higher it sits than `camera.position_m` states."""
    stray_share: Fraction = 0.0
    """The share of depth pixels that read too near, by any amount."""
    range_codes: bool = False
    """Whether depth out of range reads 65,535 mm, and scattered pixels 1 mm or 65,535."""
    distortion: tuple[float, float, float, float, float] = (0.0, 0.0, 0.0, 0.0, 0.0)
    """Both lenses' k1, k2, p1, p2 and k3, which their `camera_info` states."""
    own_base_share: Share = 0.0
    """The share of the depth image that the top of the robot's own body fills."""
    glossy_share: Share = 0.0
    """The share of the floor in patches that give no depth from afar, nor from one side."""
    glass: bool = False
    """Whether the scene's parts with `glass` in their names are solid but unseen."""
    depth_scale: tuple[Scale, Scale] = (1.0, 1.0)
    """The depth image's width and height over the colour image's, at the same focal length."""
    depth_offset_m: tuple[Offset, Offset, Offset] = (0.0, 0.0, 0.0)
    """Added to `camera.depth_offset_m`. The nodes know of it, as they would from TF."""
    odometry_delay_s: Annotated[float, Field(ge=0, le=5)] = 0.0
    """How long after its stamp odometry arrives."""
    distance_error: Offset = 0.0
    """The share by which odometry overstates a distance. This and the next two are in no preset."""
    turn_error: Offset = 0.0
    """The share by which it overstates a turn."""
    veer_deg_m: Degrees = 0.0
    """How far it turns left for each metre that the robot drives straight on."""

    @model_validator(mode="before")
    @classmethod
    def _with_the_preset(cls, given: Any) -> Any:
        is_realistic = isinstance(given, dict) and given.get("preset") == "realistic"
        return REALISTIC | given if is_realistic else given

    @property
    def drifts(self) -> bool:
        return bool(self.distance_error or self.turn_error or self.veer_deg_m)

    @property
    def are_on(self) -> bool:
        return self.model_dump(exclude={"preset"}) != FaultsConfig().model_dump(exclude={"preset"})
