"""An idle robot rests its nodes, and is none the slower or blinder for it."""

import math
import time
from itertools import pairwise

import pytest
from geometry_msgs.msg import PoseStamped, Twist, Vector3
from nav_msgs.msg import Odometry
from seqwalker_interfaces.msg import Step

from seqwalker.actions import Status
from seqwalker_planner.step_loop import RETRY_S
from seqwalker_ros import convert, qos
from seqwalker_ros.pose_source import CONTINUOUS_ODOMETRY
from seqwalker_ros.throttle import AWAKE_S, BATCH_S

pytestmark = pytest.mark.slow


def test_its_pose_keeps_up_with_a_joystick_and_it_then_rests_again(start):
    with start() as bench:
        node, believed = bench.client.node, []
        node.create_subscription(PoseStamped, "pose", believed.append, qos.LATEST)
        joystick = node.create_publisher(Twist, "/cmd_vel", qos.LIVE)
        bench.until(lambda: believed and bench.poses)
        bench.wait(AWAKE_S + 1)
        began, lags_m = convert.pose_from_msg(believed[-1].pose), []
        for _ in range(50):
            joystick.publish(Twist(linear=Vector3(x=0.3)))
            bench.wait(0.1)
            shown_m = math.dist(began.xy, convert.pose_from_msg(believed[-1].pose).xy)
            lags_m.append(math.dist(bench.poses[0].xy, bench.poses[-1].xy) - shown_m)
        assert shown_m > 1 and max(lags_m[-20:]) < 0.3

        joystick.publish(Twist())
        bench.wait(AWAKE_S + 1)
        arrivals_s = []
        node.create_subscription(
            Odometry, CONTINUOUS_ODOMETRY, lambda _: arrivals_s.append(time.monotonic()), qos.LIVE
        )
        bench.wait(3)
        assert max(b - a for a, b in pairwise(arrivals_s)) > 0.7 * BATCH_S


def test_no_step_after_a_rest_waits_for_a_lost_frame_of_a_fast_camera(start):
    with start() as bench:
        steps = []
        bench.client.node.create_subscription(Step, "step", steps.append, qos.RECENT)
        bench.set_rate("depth", 40.0)
        bench.until(lambda: bench.poses)
        for rest_s in 0.1, 0.3, 0.5:
            bench.wait(AWAKE_S + rest_s)
            bench.client.send("Turn left 30 degrees.")
            assert bench.client.wait().status is Status.SUCCEEDED
        assert max(step.seconds for step in steps) < RETRY_S
