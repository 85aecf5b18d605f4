"""Questions about a home, answered with the real models."""

import math
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import skimage.data
import trimesh
from PIL import Image

from picture_server import picture_server
from scenes import ROOM, facing_the_sofa, write_glb
from seqwalker.actions import Action, Status, TaskStatus
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Landmark, Question, Task, Verb
from seqwalker.mapping.photo import COLOUR
from seqwalker.sensors.codec import from_jpeg
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator, load_scene

CONFIG = load_config()
START, SOFA_XY = facing_the_sofa()
SOFA, DOOR_IS_OPEN = Landmark("sofa"), Question("open", "if the door is open")


def ask(kind, text, subject=None):
    return Task(Verb.ASK, 0, question=Question(kind, text, subject))


def do(agent, simulator, *tasks):
    agent.executor.begin(instruction := Instruction(["A question."], tasks))
    return drive(agent, simulator, "A question.", begun=instruction)


def is_boxed(jpeg):
    return (np.abs(from_jpeg(jpeg).astype(int) - COLOUR).sum(axis=2) < 120).sum() > 100


def house(scene=None):
    simulator = MeshSimulator(scene or load_scene("house:0"), CONFIG)
    simulator.reset(START)
    return simulator


@pytest.fixture(scope="module")
def loaded():
    """An agent, and its map after a look at the sofa."""
    agent = make_agent(CONFIG)
    assert do(agent, house(), Task(Verb.GO_TO, 0, SOFA)).status is Status.SUCCEEDED
    return agent, agent.mapper.home


@pytest.fixture
def agent(loaded):
    agent, home = loaded
    agent.forget_scene()
    agent.mapper.home = deepcopy(home)
    return agent


@pytest.fixture
def bare_room(agent, tmp_path):
    agent.forget_scene()
    halved = {name: [(x / 2, y / 2, z) for x, y, z in box] for name, box in ROOM.items()}
    simulator = MeshSimulator(load_scene(write_glb(tmp_path / "bare.glb", halved)), CONFIG)
    simulator.reset(Pose(0, 0, 0))
    return simulator


def test_where_is_answered_from_the_map_with_its_time_and_a_boxed_photo(agent):
    keyframes, simulator = agent.mapper.map.keyframes, house()
    keyframes.by_id = {k.id: replace(k, time_s=k.time_s - 7200) for k in keyframes}
    simulator.reset(START.turned(math.pi))
    record = do(agent, simulator, ask("where", "where is the sofa", SOFA))
    (result,) = record.results
    assert result.answer.startswith("I saw the sofa 2 hours ago in what looks like the living")
    assert math.dist(result.position[:2], SOFA_XY) < 1.3 and is_boxed(result.jpeg)
    assert record.status is Status.SUCCEEDED and result.answer in record.message
    assert {step.action for step in record.steps} == {Action.STOP}


def test_still_there_takes_a_fresh_look_and_decides_a_condition(agent):
    still = ask("presence", "is the sofa still there", SOFA)
    then, otherwise = (Task(Verb.TURN, 0, turn_deg=15, only_if=one) for one in (True, False))
    there, *after = do(agent, house(), still, then, otherwise).results
    assert there.answer.startswith("Yes. I see the sofa") and is_boxed(there.jpeg)
    assert [one.status for one in after] == [TaskStatus.DONE, TaskStatus.SKIPPED]

    scene = load_scene("house:0")
    is_sofa = np.array([name in ("sofa", "cushion") for name in scene.part_names])[scene.part]
    outdoors = scene.triangles + is_sofa[:, None, None] * np.float32([25, 0, 0])
    simulator = house(replace(scene, triangles=outdoors))
    simulator.reset(START.turned(math.pi))
    gone, *after = do(agent, simulator, still, then, otherwise).results
    assert gone.answer.startswith("No. I see no sofa where I saw one") and gone.jpeg
    assert [one.status for one in after] == [TaskStatus.SKIPPED, TaskStatus.DONE]


def test_it_searches_an_empty_map_before_it_says_no(agent, bare_room):
    record = do(agent, bare_room, ask("presence", "is there a piano", Landmark("piano")))
    assert record.results[0].answer.startswith("No. I found no piano in the")
    assert record.status is Status.SUCCEEDED and record.results[0].jpeg
    assert len({round(step.pose[2]) // 60 for step in record.steps}) >= 6


@pytest.mark.slow
@pytest.mark.parametrize("thing", ["wallet", "refrigerator"])
def test_what_is_easily_missed_is_never_denied(agent, bare_room, thing):
    (result,) = do(agent, bare_room, ask("presence", "is there one", Landmark(thing))).results
    assert result.status is TaskStatus.UNSURE and result.answer.startswith("I cannot tell")


@pytest.mark.slow
def test_nobody_is_at_a_named_place_once_it_has_looked_round(agent, bare_room):
    agent.mapper.map.names["den"], den = (0.0, 0.0, 0.0), Landmark("den", named=True)
    anyone = ask("presence", "is anyone in the den", Landmark("person", near=(den,)))
    record = do(agent, bare_room, Task(Verb.GO_TO, 0, den), anyone)
    assert record.results[1].answer == "No. I see nobody at the den."
    assert len({round(step.pose[2]) // 60 for step in record.steps}) >= 5


@pytest.mark.slow
def test_someone_who_came_after_the_map_was_made_is_seen_but_not_named(agent, bare_room, tmp_path):
    agent.mapper.map.names["den"], den = (0.0, 0.0, 0.0), Landmark("den", named=True)
    visit = Task(Verb.GO_TO, 0, den)
    anyone, mum = (ask("presence", "?", Landmark(one, near=(den,))) for one in ("person", "mum"))
    assert do(agent, bare_room, visit, anyone).results[1].answer.startswith("No.")

    scene = trimesh.load(tmp_path / "bare.glb")
    corners = [(-1.7, 0.6, 0.5), (-1.7, 0.6, -0.5), (-1.7, 1.6, -0.5), (-1.7, 1.6, 0.5)]
    uv, portrait = [(0, 0), (1, 0), (1, 1), (0, 1)], Image.fromarray(skimage.data.astronaut())
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=portrait)
    visual = trimesh.visual.TextureVisuals(uv, material)
    scene.add_geometry(trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)], visual=visual))
    scene.export(tmp_path / "visited.glb")
    simulator = MeshSimulator(load_scene(str(tmp_path / "visited.glb")), CONFIG)
    simulator.reset(Pose(0, 0, 0))
    _, someone, who = do(agent, simulator, visit, anyone, mum).results
    assert someone.answer.startswith("Yes. I see someone at the den") and is_boxed(someone.jpeg)
    assert math.dist(someone.position[:2], (-1.7, 0)) < 0.6
    assert who.status is TaskStatus.UNSURE and who.answer.startswith("I cannot tell who")


def test_a_photo_is_of_the_view_and_a_recap_names_what_was_seen(agent):
    simulator = house()
    photo, recap = do(agent, simulator, ask("photo", "a photo"), ask("recap", "what")).results
    assert np.abs(from_jpeg(photo.jpeg).astype(int) - simulator.observe().rgb).mean() < 4
    assert "sofa" in recap.answer and recap.jpeg


@pytest.mark.slow
def test_a_count_is_given_as_an_estimate(agent):
    agent.mapper.map.names["den"], den = START.position, Landmark("den", named=True)
    how_many = ask("count", "how many sofas are in the den", replace(SOFA, near=(den,)))
    result = do(agent, house(), Task(Verb.GO_TO, 0, den), how_many).results[1]
    assert result.answer.endswith("I count about 1.") and result.status is TaskStatus.UNSURE


def test_with_no_model_an_open_question_is_not_guessed(agent):
    then = Task(Verb.TURN, 0, turn_deg=15, only_if=False)
    record = do(agent, house(), Task(Verb.ASK, 0, question=DOOR_IS_OPEN), then)
    asked, skipped = record.results
    assert asked.answer.startswith("I cannot tell") and "answers.model" in asked.answer
    assert asked.jpeg and (record.status, skipped.status) == (Status.UNSURE, TaskStatus.SKIPPED)


def test_a_server_gets_one_picture_for_each_open_question_and_no_other():
    with picture_server() as server:
        agent, simulator = make_agent(load_config(overrides=server.overrides)), house()
        twice = 2 * [Task(Verb.ASK, 0, question=DOOR_IS_OPEN)]
        record = do(agent, simulator, Task(Verb.GO_TO, 0, SOFA), ask("photo", "a photo"), *twice)
    assert [one.answer for one in record.results[2:]] == ["Yes.", "Yes."]
    assert [question for question, _ in server.asked] == 2 * ["Is the door open?"]


@pytest.mark.slow
def test_a_judge_can_refuse_an_arrival():
    with picture_server() as server:
        agent = make_agent(
            load_config(overrides=[*server.overrides, "answers.judge_arrivals=true"])
        )
        assert drive(agent, house(), "Go to the sofa.").status is Status.SUCCEEDED
        server.says = "No."
        assert drive(agent, house(), "Go to the sofa.", max_steps=80).status is Status.STEP_LIMIT
    assert {question for question, _ in server.asked} == {"Is there any sofa in view?"}
