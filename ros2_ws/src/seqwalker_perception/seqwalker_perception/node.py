"""The perception node."""

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import Perceive

from seqwalker.perception.needs import Needs, StoredView
from seqwalker.perception.perception import Perception
from seqwalker.planning.agents import usual_needs
from seqwalker.sensors import images
from seqwalker.sensors.frames import lens_of, quarter_turns
from seqwalker.sensors.mount import camera_to_base
from seqwalker_ros import qos
from seqwalker_ros.message_buffer import MessageBuffer, image_kind, stamp_ns
from seqwalker_ros.node import StageNode, spin
from seqwalker_ros.step_order import CLOSING, StaleStepFilter
from seqwalker_ros.typed import from_msg, landmarks_from_msg, to_msg

KEPT_LABELS = 4
REPLY_S = 1.0
"""A step waits this long for the vision-language model. A slower answer comes at a later step."""


class PerceptionNode(StageNode):
    """Wraps `Perception`: answers each of the planner's requests from the newest image."""

    def __init__(self) -> None:
        super().__init__("perception")

    def load(self) -> None:
        self._perception = Perception(self.config, usual_needs(self.config))
        self._turns = quarter_turns(camera_to_base(self.config.camera))
        self._order = StaleStepFilter()
        self._request: msg.StepRequest | None = None
        self._features, self._result = msg.FrameFeatures(), msg.PerceptionResult()

    def connect(self) -> None:
        answer, take = self.while_active(self._answer), self.while_active(self._take)
        self._colors = MessageBuffer(self, "color", image_kind(self, "color"), 1, answer)
        self._infos = MessageBuffer(self, "camera_info", CameraInfo, 1, answer)
        self._labels = MessageBuffer(self, "true_labels", Image, KEPT_LABELS, answer)
        self._to_mapping = self.create_publisher(msg.FrameFeatures, "frame_features", qos.LATEST)
        self._to_planner = self.create_publisher(
            msg.PerceptionResult, "perception_result", qos.LATEST
        )
        self.create_subscription(msg.StepRequest, "step_request", take, qos.LATEST)
        self.create_service(Perceive, "~/perceive", self._on_perceive)
        self.throttle.start(self)

    def _take(self, request: msg.StepRequest) -> None:
        self.throttle.wake()
        if not self._order.admits(request.id):
            return
        answered = request.id == self._result.id and stamp_ns(self._result) >= stamp_ns(request)
        if request.id.step == CLOSING:
            self._request = None
        elif answered and request.id.instruction != msg.StepId.NO_INSTRUCTION:
            self._publish()  # The answer was lost, or only slow: another pass would not help.
        else:
            self._request = request
            self._answer()

    def _answer(self) -> None:
        """The request, the image and its camera info may come in any order."""
        request, color, true_labels = self._request, self._colors.newest, None
        info = self._infos.newest
        if request is None or color is None or info is None or stamp_ns(color) < stamp_ns(request):
            return
        lens = lens_of(info, self.resolve_topic_name("color"), self.config.camera)
        if self.config.perception.labels == "simulator":
            if (labelled := self._labels.first_within(stamp_ns(color))) is None:
                return
            true_labels = np.rot90(lens.undistorted(images.labels(labelled), "labels"), self._turns)
        rgb = np.rot90(lens.undistorted(images.colour(color), "colour"), self._turns)
        needs = from_msg(Needs, request.needs)
        features, selection = self._perception.step(rgb, true_labels, needs)
        self._features = to_msg(msg.FrameFeatures, features, header=color.header, request=request)
        self._features.quarter_turns, self._request = self._turns, None
        self._result = msg.PerceptionResult(header=color.header, id=request.id)
        self._result.selection = [to_msg(msg.PhraseSelection, selection)] if selection else []
        reply = self._perception.reply(rgb, needs, REPLY_S)
        self._result.reply = [to_msg(msg.Reply, reply)] if reply else []
        self._publish()

    def _publish(self) -> None:
        self._to_mapping.publish(self._features)
        self._to_planner.publish(self._result)

    def _on_perceive(self, request: Perceive.Request, _: object) -> Perceive.Response:
        if not self.active:
            return Perceive.Response(problem="perception is not active")
        landmarks = landmarks_from_msg(iter(request.landmarks))
        prompts = self._perception.prompt_encoder().encode(landmarks)
        views = [from_msg(StoredView, one) for one in request.views]
        found = self._perception.detect(landmarks[0], views) if landmarks else ()
        return Perceive.Response(
            prompts=to_msg(msg.PromptEmbeddings, prompts),
            detections=[to_msg(msg.Detections, one) for one in found],
        )


def main() -> None:
    spin(PerceptionNode)
