"""Graphs that start wrong, or lose a node."""

import signal

import pytest

from seqwalker.actions import Status
from seqwalker.errors import InputError


def test_a_node_that_cannot_start_says_why_and_stays_up(start_graph):
    with start_graph({"start": "0,0,0"}) as (client, processes):
        with pytest.raises(InputError, match=r"bridge is not active: .* inside a wall"):
            client.wait_until_ready()
        with pytest.raises(InputError, match="inside a wall"):
            client.send("Turn left.")
        assert all(process.poll() is None for process in processes.values())


def test_silence_ends_the_instruction_and_the_next_one_works(start_graph):
    with start_graph({}, {"step_timeout_s": 8.0}) as (client, processes):
        client.wait_until_ready()
        processes["mapping"].send_signal(signal.SIGSTOP)
        client.send("Turn left.")
        outcome = client.wait()
        processes["mapping"].send_signal(signal.SIGCONT)
        assert outcome.status is Status.SENSOR_TIMEOUT and "mapping" in outcome.message
        client.send("Turn left.")
        assert client.wait().status is Status.SUCCEEDED
