import hashlib
import json
import subprocess
import sys

from rich.progress import Progress

from school import write_walks
from seqwalker import __version__
from seqwalker.config import Config, load_config
from seqwalker.mapping.map_file import save_map
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.models.checkpoint import checkpoint_path
from seqwalker.provenance import Provenance, provenance
from seqwalker.storage import open_tensors
from seqwalker_training.evaluation.plan import make_plan
from seqwalker_training.evaluation.run import evaluate


def revisions(*overrides):
    return provenance(load_config(overrides=overrides)).models


def test_a_hub_model_has_its_cached_commit_and_the_checkpoint_its_hash(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    model, commit = tmp_path / "models--own--eyes", "ab12" * 10
    (model / "snapshots" / commit).mkdir(parents=True)
    (model / "snapshots" / commit / "config.json").write_text("{}")
    (model / "refs").mkdir()
    (model / "refs/main").write_text(commit)
    names = "perception.image_text_model=own/eyes", "perception.language_model=own/absent"
    assert revisions(*names, "agent=grounded", "perception.detector=own/boxes") == {
        "own/eyes": commit,
        "own/boxes": "unknown",
    }
    assert revisions(*names, "perception.segmenter=/no/such/folder") == {
        "own/eyes": commit,
        Config().perception.detector: "unknown",
        "own/absent": "unknown",
        "/no/such/folder": "unknown",
        "policy": f"sha256:{hashlib.sha256(checkpoint_path(Config()).read_bytes()).hexdigest()}",
    }


def test_a_local_model_has_a_revision_that_follows_its_content(tmp_path):
    weights, seen = tmp_path / "model.safetensors", []
    for content in ("one", "another", "one"):
        weights.write_text(content)
        seen.append(revisions(f"perception.image_text_model={tmp_path}")[str(tmp_path)])
    assert seen[0] == seen[2] != seen[1]
    clip = "perception.image_text_model=open_clip:ViT-B-32"
    assert next(iter(revisions(f"{clip}/openai").values())) == "openai"
    revision, *_ = revisions(f"{clip}/{weights}").values()
    assert revision == f"sha256:{hashlib.sha256(b'one').hexdigest()}"


def test_a_map_and_an_evaluation_record_it(tmp_path):
    save_map(HomeMap.empty(0.1), tmp_path, Config(agent="grounded"), "home", "map")
    with open_tensors(tmp_path / "map.safetensors", "numpy") as (header, _):
        saved = Provenance(**header["provenance"])
    models = Config().perception.image_text_model, Config().perception.detector
    assert (saved.version, *saved.models) == (__version__, *models)
    plan = make_plan(write_walks(tmp_path), Config(), driver="forward")
    evaluate(plan, tmp_path, Progress(disable=True))
    makers = json.loads((tmp_path / "provenance.json").read_text())
    assert makers == [{"version": __version__, "models": {}}]


def test_it_needs_no_torch():
    program = (
        "import sys; from seqwalker.config import Config; from seqwalker import provenance;"
        "provenance.provenance(Config(agent='learned')); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
