"""What is old does not pass for the present."""

import time
from array import array
from contextlib import closing

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.time import Time
from seqwalker_interfaces.msg import Health, LabelledView
from std_msgs.msg import Header

from seqwalker.config.camera import CameraConfig
from seqwalker.sensors.codec import to_jpeg
from seqwalker_client.client import Client
from seqwalker_console import health
from seqwalker_console.camera import CameraView
from seqwalker_ros import convert, qos

WHITE = np.full((8, 8, 3), 255, np.uint8)


def header(seconds):
    return Header(stamp=Time(seconds=seconds).to_msg())


def camera_with(*stamps_s):
    camera = CameraView(CameraConfig())
    for seconds in stamps_s:
        camera.hear_image(convert.image_to_msg(WHITE, "rgb8", header(seconds)))
    return camera


def test_a_camera_that_was_frozen_before_anyone_watched_is_not_live():
    assert not camera_with(5, 5, 5).is_live
    assert camera_with(5, 5.1).is_live


def test_a_frame_that_was_mapped_late_does_not_take_the_place_of_the_newest():
    def shown(mapped_s):
        camera, jpeg = camera_with(9.9, 10), array("B", to_jpeg(0 * WHITE))
        camera.hear_labelled(LabelledView(header=header(mapped_s), jpeg=jpeg))
        return camera.picture(None)["jpeg"]

    assert shown(9.6) != shown(7) == camera_with(9.9, 10).picture(None)["jpeg"]


def test_a_node_with_a_pulse_and_no_diagnostics_is_not_well(start_graph, monkeypatch):
    with closing(Client()) as client:
        board, node = health.HealthBoard(client.node), client.node
        status = DiagnosticStatus(name="/seqwalker/mapping", message="active")
        node.create_publisher(Health, "health", qos.RECENT).publish(
            Health(node="mapping", active=True)
        )
        diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", qos.LATEST)
        diagnostics.publish(DiagnosticArray(status=[status]))

        def state():
            return next(one["state"] for one in board.report()["nodes"] if one["name"] == "mapping")

        assert client.spin_until(lambda: state() == "ok", 3)
        monkeypatch.setattr(health, "HUNG_S", 0.01)
        time.sleep(0.02)
        assert state() == "wrong"
