"""The paper's policy, on one running graph. These tests do not depend on how well it drives."""

import signal

import pytest
from graph_calls import call, finished, send_goal
from seqwalker_interfaces import msg, srv
from seqwalker_interfaces.action import FollowInstruction

from seqwalker.actions import Status

Result = FollowInstruction.Result


@pytest.fixture(scope="module")
def graph(start_graph):
    with start_graph({}, {"planner.stall_steps": 20}) as started:
        started[0].wait_until_ready()
        yield started


def test_it_has_no_tasks_and_counts_its_phrases(graph):
    client, feedback = graph[0], []
    goal = send_goal(client, "Turn left. Turn right.", lambda m: feedback.append(m.feedback.status))
    result = finished(client, goal.get_result_async()).result
    assert result.error_code in (Result.NONE, Result.NO_PROGRESS)
    assert {step.task for step in result.steps} == {msg.Step.NO_INDEX}
    assert all(len(status.phrases) == 2 and not status.tasks for status in feedback)
    assert {s.tasks_done for s in feedback if s.state == msg.Status.RUNNING} == {0, 1}


def test_a_frozen_node_ends_the_instruction_and_the_next_one_runs(graph):
    client, processes = graph
    processes["mapping"].send_signal(signal.SIGSTOP)
    client.send("Turn left.")
    outcome = client.wait()
    processes["mapping"].send_signal(signal.SIGCONT)
    assert outcome.status is Status.NODE_FAILED and "mapping" in outcome.message
    client.wait_until_ready()
    client.send("Turn left.")
    assert client.wait().status in (Status.SUCCEEDED, Status.NO_PROGRESS)


def test_find_says_that_the_simulators_labels_leave_nothing_to_search(graph):
    answer = call(graph[0], srv.Find, "find", text="sofa")
    assert answer.searched and not answer.found and "no embeddings" in answer.message
