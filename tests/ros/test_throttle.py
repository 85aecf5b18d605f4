"""An idle node hears its streams in batches, and everything else at once."""

import time
from itertools import accumulate, chain, pairwise
from random import Random

import pytest
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from rclpy.time import Time
from std_msgs.msg import Int32

from seqwalker.config import Config
from seqwalker.geometry import Pose
from seqwalker_ros import convert, qos, throttle
from seqwalker_ros.executor import LeanExecutor
from seqwalker_ros.message_buffer import stamp_ns
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import STANDING_GAP_S, PoseSource, thinned

NEVER_S = 1000.0


@pytest.fixture
def idle(start_graph, monkeypatch):
    """A node whose next batch is far off, and a function that spins it and gives its load."""
    node, executor = StageNode("idle"), LeanExecutor()
    monkeypatch.setattr(throttle, "AWAKE_S", 0.0)
    node.throttle.start(node, NEVER_S)
    executor.add_node(node)

    def spin(seconds=0.3):
        until_s, began_s = time.monotonic() + seconds, time.thread_time()
        while time.monotonic() < until_s:
            executor.spin_once(timeout_sec=0.05)
        return (time.thread_time() - began_s) / seconds

    yield node, spin
    executor.shutdown()
    node.destroy_node()


def stream_of(node, profile=qos.LIVE):
    batches, publisher = [], node.create_publisher(Int32, "stream", qos.LIVE)
    throttle.subscribe_to_stream(
        node, Int32, "stream", lambda batch: batches.append([one.data for one in batch]), profile
    )
    return batches, lambda *numbers: [publisher.publish(Int32(data=n)) for n in numbers]


def test_a_stream_waits_at_no_cost_until_other_news_comes(idle):
    node, spin = idle
    (batches, send), news = stream_of(node), []
    node.create_subscription(Int32, "news", news.append, qos.LATEST)
    send(1)
    spin()
    send(2, 3, 4)
    assert spin() < 0.3 and batches == [[1]]
    node.create_publisher(Int32, "news", qos.LATEST).publish(Int32(data=7))
    spin()
    assert [one.data for one in news] == [7] and batches == [[1], [2, 3, 4]]


def test_a_batch_misses_nothing_of_a_stream_at_200_hz(idle):
    node, spin = idle
    (batches, send), waiting = stream_of(node, qos.FAST_SENSOR), round(200 * throttle.BATCH_S)
    send(0)
    spin()
    for number in range(1, waiting + 1):
        send(number)
        time.sleep(1 / 200)
    node.throttle.wake()
    spin()
    assert batches == [[0], [*range(1, waiting + 1)]]


def test_a_woken_node_holds_nothing_back(idle, monkeypatch):
    node, spin = idle
    (batches, send), ticks = stream_of(node), []
    node.create_timer(0.02, lambda: ticks.append(0))
    send(1)
    spin()
    assert len(ticks) == 1
    monkeypatch.setattr(throttle, "AWAKE_S", NEVER_S)
    node.throttle.wake()
    for number in 2, 3:
        send(number)
        spin()
    assert [*chain(*batches)] == [1, 2, 3] and len(ticks) > 5


def test_a_batch_brings_the_streams_before_the_timers(idle):
    node, spin = idle
    (batches, send), seen = stream_of(node), []
    send(1)
    spin()
    node.create_timer(0.02, lambda: seen.append(batches[-1][-1]))
    spin()
    send(2, 3)
    spin()
    node.throttle.wake()
    spin()
    assert seen == [1, 3]


def test_a_stirred_node_has_frequent_batches_for_a_while(idle, monkeypatch):
    (node, spin), ticks = idle, []
    node.create_timer(0.02, lambda: ticks.append(0))
    monkeypatch.setattr(throttle, "AWAKE_S", 1.0)
    spin(1.2)
    ticks.clear()
    node.throttle.stir()
    spin(2)
    assert 2 <= len(ticks) <= 5 and node.throttle.batch_s == NEVER_S
    ticks.clear()
    spin(0.7)
    assert not ticks


@pytest.mark.parametrize("rate_hz", [10, 20, 100])
@pytest.mark.parametrize("speed_m_s", [0.0, 0.1])
def test_odometry_is_thinned_only_while_the_robot_stands(idle, monkeypatch, rate_hz, speed_m_s):
    (node, spin), heard_ns, stirs = idle, [], []
    node.config, node.active = Config(), True
    monkeypatch.setattr(node.throttle, "stir", lambda: stirs.append(0))
    poses = PoseSource(node, lambda: heard_ns.append(stamp_ns(poses.given.newest)))
    publisher = node.create_publisher(Odometry, "odom", qos.FAST_SENSOR)
    sent_ns = [10**9 + n * 10**9 // rate_hz for n in range(rate_hz + 1)]
    for at_ns in sent_ns:
        pose, stamp = Pose(speed_m_s * at_ns / 1e9, 0, 0), Time(nanoseconds=at_ns).to_msg()
        publisher.publish(convert.odometry_to_msg(pose, stamp, "odom"))
        time.sleep(0.002)
        if at_ns == sent_ns[0]:
            spin()
    stirs.clear()
    node.throttle.wake()
    spin()
    if speed_m_s:
        assert heard_ns == sent_ns and stirs
    else:
        assert len(heard_ns) <= 6 and heard_ns[-1] == sent_ns[-1] and not stirs
        assert max(b - a for a, b in pairwise(heard_ns)) <= STANDING_GAP_S * 1e9


@pytest.mark.parametrize("seed", range(20))
def test_thinning_makes_no_long_gap_in_uneven_odometry(seed):
    random = Random(seed)
    steps_s = [random.choice([0.25, 0.5, *[0.01] * 20]) for _ in range(random.randrange(2, 200))]
    first, *between, last = sent = [
        convert.odometry_to_msg(Pose(0, 0, 0), Time(seconds=at_s).to_msg(), "odom")
        for at_s in accumulate(steps_s)
    ]
    kept = [first, *thinned(first, [*map(serialize_message, between)], last, 0.3), last]
    for one, following in pairwise(kept):
        gap_s = (stamp_ns(following) - stamp_ns(one)) / 1e9
        assert 0 < gap_s <= 0.3 or following == sent[sent.index(one) + 1]
