"""With the real models, and with the paper's architectures on random weights."""

from unittest.mock import patch

import numpy as np
import open_clip
import pytest
import torch
from safetensors.torch import save_file
from transformers import AutoTokenizer, Qwen2Config, Qwen2Model

from scenes import facing_the_sofa
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.messages import StepRequest
from seqwalker.perception.encoder import InstructionEncoder
from seqwalker.perception.image_text import to_pixels, vision_dtype
from seqwalker.perception.labels import PatchLabeller
from seqwalker.perception.packed import PackedLinear, pack_linears
from seqwalker.perception.pretrained import model_folder
from seqwalker.perception.siglip import HALF, Siglip
from seqwalker.perception.stage import Perception, load_image_text_model
from seqwalker.sim.mesh import MeshSimulator, load_scene

PHRASES = ["Go to the toilet.", "Stop by the sofa.", "Find the refrigerator."]
LANGUAGE_MODEL = load_config().perception.language_model


def spy(kind, method):
    return patch.object(kind, method, autospec=True, side_effect=getattr(kind, method))


@pytest.fixture(scope="module")
def sofa_view(labelled):
    simulator = MeshSimulator(load_scene("house:0"), labelled)
    simulator.reset(facing_the_sofa()[0])
    return simulator.observe()


def test_the_gate_picks_the_phrase_in_view_in_one_pass_and_text_is_encoded_once(sofa_view):
    config = load_config(overrides=["perception.selector=entropy", "verification.order_term=true"])
    perception = Perception(config)
    with (
        spy(Siglip, "embed_image") as passes,
        spy(Siglip, "embed_texts") as matched,
        spy(InstructionEncoder, "encode") as encoded,
    ):
        perception.begin(PHRASES)
        for _ in range(2):
            percept, sight = perception.step(sofa_view.rgb, None, StepRequest())
    assert (percept.phrase, percept.gated_phrase, percept.similarities.argmax()) == (1, 1, 1)
    assert sight.labels.shape == sight.features.patches.shape[:2] == (14, 14)
    assert (passes.call_count, matched.call_count, encoded.call_count) == (2, 1, 1)


def test_patch_labels_fall_on_the_thing(siglip, sofa_view, labelled):
    names = labelled.map.labels
    labeller = PatchLabeller(siglip, labelled)
    sight = labeller.label(sofa_view.rgb, siglip.embed_image(sofa_view.rgb))
    predicted = sight.labels == names.index("sofa") + 1
    true = (sofa_view.true_labels == names.index("sofa") + 1).reshape(14, 16, 14, 16).any((1, 3))
    assert (predicted & true).sum() >= max(8, 0.6 * predicted.sum())


def test_a_patch_is_its_token_through_the_pooling_head(sofa_view):
    exact = Siglip(load_config().perception.image_text_model, "cpu", torch.float32)
    with torch.inference_mode():
        tokens = exact._vision(to_pixels(sofa_view.rgb, 224, HALF, HALF).float()).last_hidden_state
        pooled = torch.nn.functional.normalize(exact._vision.head(tokens[0, :, None]), dim=1)
    patches = exact.embed_image(sofa_view.rgb).patches
    assert patches.reshape(196, -1) == pytest.approx(pooled.numpy(), abs=1e-4)


def test_bfloat16_sees_what_float32_does(sofa_view):
    images = [
        load_image_text_model(load_config(overrides=[f"perception.precision={precision}"]))
        .embed_image(sofa_view.rgb)
        .image
        for precision in ("float32", "bfloat16")
    ]
    assert 0.995 < images[0] @ images[1] < 0.9999999


def test_packed_layers_give_what_plain_ones_do():
    torch.manual_seed(0)
    layers = [torch.nn.Linear(24, 40), torch.nn.GELU("tanh"), torch.nn.Linear(40, 8, bias=False)]
    model, x = torch.nn.Sequential(*layers), torch.randn(2, 5, 24)
    with torch.inference_mode():
        plain = model(x)
        pack_linears(model)
        torch.testing.assert_close(model(x), plain)
        if isinstance(model[0], PackedLinear):  # On x86.
            model[0].absorb_tanh_gelu()
            torch.testing.assert_close(model[2](model[0](x)), plain)


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_auto_precision_follows_the_cpu(monkeypatch, native, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert vision_dtype("auto", "cpu") is dtype


def test_a_phrase_past_the_token_limit_does_not_fail(siglip):
    assert np.linalg.norm(siglip.embed_texts(["walk past the sofa " * 200])) == pytest.approx(1)


def test_encoding_ignores_case_the_closing_stop_and_the_rest_of_the_batch():
    encoder = InstructionEncoder(LANGUAGE_MODEL)
    (alone,) = encoder.encode(["Turn left."])
    batched, other, long = encoder.encode(["turn LEFT", "turn right", "walk on " * 400])
    assert alone.shape == (2, 576) and len(long) == 511
    assert batched.astype(float) == pytest.approx(alone.astype(float), abs=0.05)
    assert np.abs(other[1] - alone[1]).max() > 1


def test_the_papers_clip_architecture(tmp_path, sofa_view):
    reference = open_clip.create_model("ViT-B-32-quickgelu", None).eval()
    save_file(reference.state_dict(), tmp_path / "clip.safetensors")
    name = f"open_clip:ViT-B-32-quickgelu/{tmp_path}/clip.safetensors"
    overrides = [f"perception.image_text_model={name}", "perception.precision=float32"]
    model = load_image_text_model(load_config("paper", overrides))
    view = model.embed_image(sofa_view.rgb)
    pixels = to_pixels(
        sofa_view.rgb, 224, open_clip.OPENAI_DATASET_MEAN, open_clip.OPENAI_DATASET_STD
    )
    with torch.inference_mode():
        expected = reference.encode_image(pixels.float(), normalize=True)[0].numpy()
    assert view.image == pytest.approx(expected, abs=1e-4)
    assert view.patches.shape == (7, 7, 512)
    assert model.embed_texts(["walk past the sofa " * 200, "stop"]).shape == (2, 512)


def test_the_papers_language_model_architecture(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(model_folder(LANGUAGE_MODEL))
    small = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 4}
    Qwen2Model(Qwen2Config(vocab_size=len(tokenizer), **small, **heads)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert InstructionEncoder(str(tmp_path)).encode(["Turn left."])[0].shape == (2, 64)


@pytest.mark.parametrize(
    ("name", "cause"),
    [(LANGUAGE_MODEL, "it is a llama model"), ("open_clip:ViT-B-32", "names no weights")],
)
def test_the_wrong_kind_of_model_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        load_image_text_model(load_config(overrides=[f"perception.image_text_model={name}"]))
