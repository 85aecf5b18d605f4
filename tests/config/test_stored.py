import pytest

from seqwalker.config import Config, load_config, stored
from seqwalker.config.settings import RENAMED
from seqwalker.config.stored import recorded, require_same, resumed
from seqwalker.errors import InputError

GROUNDED = stored.AGENT_EVALUATION["grounded"]
LEARNED = stored.AGENT_EVALUATION["learned"]
BASELINE = stored.BASELINE_EVALUATION
KINDS = [stored.MAP, stored.CHECKPOINT, stored.TRAINING, GROUNDED, LEARNED, BASELINE]


def check(header, prefixes, *overrides):
    config = resumed(load_config(overrides=overrides, level=True), header)
    require_same("it", header, recorded(config, prefixes))


def test_every_listed_name_is_a_setting():
    keys = Config().flat()
    for prefix in (*stored.MACHINE, *stored.BEFORE_ADDED, *(p for kind in KINDS for p in kind)):
        assert any(key.startswith(prefix) for key in keys), prefix
    assert set(RENAMED.values()) <= set(keys) and not set(RENAMED) & set(keys)


@pytest.mark.parametrize("old", [old for old in RENAMED if old.startswith("grounded.")])
def test_a_renamed_setting_keeps_its_stored_value(old):
    check({old: 7}, GROUNDED, f"{RENAMED[old]}=7")
    with pytest.raises(InputError, match=f"made with {RENAMED[old]}=7, not"):
        check({old: 7}, GROUNDED)


def test_a_setting_that_a_file_predates_has_the_value_that_it_had_then():
    check({"planner.since_removed": 1}, LEARNED)
    with pytest.raises(InputError, match=r"planner.skills=\[\], not"):
        check({}, LEARNED, "planner.skills=[own:Skill]")


@pytest.mark.parametrize(
    ("override", "bound"),
    [
        ("base.speed_m_s=0.1", []),
        ("training.precision=float32", []),
        ("robot.radius_m=0.3", [stored.TRAINING, GROUNDED, LEARNED, BASELINE]),
        ("lookup.sure=9", [GROUNDED, LEARNED]),
        ("verification.other_ways=1", [LEARNED]),
        ("training.rounds=1", [stored.TRAINING]),
        ("map.cell_m=0.2", [stored.MAP, stored.CHECKPOINT, stored.TRAINING, GROUNDED, LEARNED]),
    ],
)
def test_a_file_is_bound_only_to_the_settings_that_decide_it(override, bound):
    changed = load_config(overrides=[override], level=True)
    assert [one for one in KINDS if recorded(changed, one) != recorded(Config(), one)] == bound


def test_work_goes_on_under_a_former_default_unless_another_value_is_set():
    check({"evaluation.steps_per_task": 250}, LEARNED)
    with pytest.raises(InputError, match="steps_per_task=250, not 500"):
        check({"evaluation.steps_per_task": 250}, LEARNED, "evaluation.steps_per_task=500")
    with pytest.raises(InputError, match="steps_per_task=300, not 500"):
        check({"evaluation.steps_per_task": 300}, LEARNED)
