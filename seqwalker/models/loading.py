"""Load the pretrained models that a config names."""

from seqwalker.config import Config
from seqwalker.models.checkpoint import load_tuning
from seqwalker.models.clip import OpenClip
from seqwalker.models.detector import Detector, OwlVit
from seqwalker.models.image_text import ImageTextModel
from seqwalker.models.instruction_encoder import InstructionEncoder
from seqwalker.models.precision import native_dtype, vision_dtype
from seqwalker.models.siglip import Siglip
from seqwalker.models.vision_language import VisionLanguageModel


def load_image_text_model(config: Config) -> ImageTextModel:
    name, precision = config.perception.image_text_model, config.perception.precision
    if name.startswith("open_clip:"):
        dtype = native_dtype(precision, config.device)
        return OpenClip(name.removeprefix("open_clip:"), config.device, dtype)
    return Siglip(name, config.device, vision_dtype(precision, config.device))


def load_detector(config: Config) -> Detector:
    dtype = vision_dtype(config.perception.precision, config.device)
    return OwlVit(config.perception.detector, config.device, dtype)


def load_vision_language_model(config: Config) -> VisionLanguageModel:
    dtype = native_dtype("auto", config.device)
    return VisionLanguageModel(config.answers.model, config.device, dtype)


def load_encoder(config: Config) -> InstructionEncoder:
    """The language model, with whatever it learned along with the config's checkpoint."""
    if not (tuning := load_tuning(config)):
        return InstructionEncoder(config.perception.language_model, config.device, dtype=None)
    encoder = InstructionEncoder(config.perception.language_model, config.device)
    if tuning.lora_rank:
        encoder.add_lora(tuning.lora_rank)
    encoder.load_learnable(tuning.weights)
    return encoder
