"""The nodes' executor saves on wait sets, and holds up nothing for it."""

import time
from threading import Timer

import pytest
import rclpy
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.task import Future
from std_msgs.msg import Int32
from std_srvs.srv import Trigger

from seqwalker_ros import executor, qos

LONG_S = 10.0


@pytest.fixture
def spun(start_graph):
    """A node, and a function that spins it until something holds, and gives the time taken."""
    node, lean = rclpy.create_node("lean"), executor.LeanExecutor()
    lean.add_node(node)

    def spin_until(is_done):
        began_s = time.monotonic()
        while not is_done() and time.monotonic() - began_s < LONG_S:
            lean.spin_once(timeout_sec=LONG_S)
        return time.monotonic() - began_s

    yield node, spin_until
    lean.shutdown()
    node.destroy_node()


def test_a_message_that_a_callback_sends_is_heard_at_once(spun):
    (node, spin_until), heard = spun, []
    publisher = node.create_publisher(Int32, "count", qos.LATEST)

    def count_on(number):
        heard.append(number.data)
        publisher.publish(Int32(data=number.data + 1))

    node.create_subscription(Int32, "count", count_on, qos.LATEST)
    publisher.publish(Int32(data=0))
    assert spin_until(lambda: len(heard) == 50) < LONG_S and heard == [*range(50)]


def test_a_coroutine_goes_on_at_once_after_each_answer(spun):
    (node, spin_until), answers = spun, []
    node.create_service(Trigger, "ask", lambda *_: Trigger.Response(success=True))
    group = ReentrantCallbackGroup()
    client = node.create_client(Trigger, "ask", callback_group=group)
    assert client.wait_for_service(LONG_S)

    async def ask_thrice():
        timer.cancel()
        answers.extend([(await client.call_async(Trigger.Request())).success for _ in range(3)])

    timer = node.create_timer(0.01, ask_thrice, group)
    assert spin_until(lambda: answers) < LONG_S and answers == [True] * 3


def test_another_threads_task_ends_a_wait(spun):
    (node, spin_until), done = spun, []
    for number in range(3):
        Timer(0.1 * number, node.executor.create_task, [done.append, number]).start()
    assert spin_until(lambda: len(done) == 3) < LONG_S


def test_a_mismatch_of_qos_is_still_told(spun, monkeypatch):
    (node, spin_until), told = spun, []
    monkeypatch.setattr(executor, "EVENTS_S", 0.5)
    events = SubscriptionEventCallbacks(incompatible_qos=told.append)
    node.create_subscription(Int32, "count", print, qos.LIVE, event_callbacks=events)
    node.create_timer(0.05, lambda: None)
    later_s = time.monotonic() + 0.2
    spin_until(lambda: time.monotonic() > later_s)
    node.create_publisher(Int32, "count", qos.SENSOR)
    assert spin_until(lambda: told) < LONG_S


def test_a_waiting_task_neither_starves_the_node_nor_keeps_it_busy(spun):
    """An action's goal is such a task, for as long as it runs."""
    (node, spin_until), ticks = spun, []

    async def wait_for_good():
        await Future()

    task = node.executor.create_task(wait_for_good)
    node.create_timer(0.2, lambda: ticks.append(0))
    began_s = time.thread_time()
    assert spin_until(lambda: len(ticks) == 5) < LONG_S and not task.done()
    assert time.thread_time() - began_s < 0.3
