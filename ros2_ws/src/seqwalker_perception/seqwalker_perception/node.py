"""Answers each of the planner's requests from the newest frame that will do."""

from sensor_msgs.msg import Image
from seqwalker_interfaces import msg

from seqwalker.messages import StepRequest
from seqwalker.perception.stage import Perception
from seqwalker_ros import convert, qos
from seqwalker_ros.frames import FrameBuffer
from seqwalker_ros.node import StageNode, spin

TOPICS = {"color": Image, "true_labels": Image}


class PerceptionNode(StageNode):
    def __init__(self) -> None:
        super().__init__("perception")

    def load(self) -> None:
        self._stage = Perception(self.config)
        self._instruction: int | None = None
        self._request: msg.StepRequest | None = None
        self._answered: msg.StepId | None = None

    def connect(self) -> None:
        self._frames = FrameBuffer(self, TOPICS, self.while_active(self._answer))
        self._percepts = self.create_publisher(msg.Percept, "percept", qos.LATEST)
        self._labels = self.create_publisher(msg.FrameLabels, "frame_labels", qos.LATEST)
        on_instruction, on_request = map(self.while_active, (self._begin, self._take))
        self.create_subscription(msg.Instruction, "instruction", on_instruction, qos.LATEST)
        self.create_subscription(msg.StepRequest, "step_request", on_request, qos.LATEST)

    def _begin(self, instruction: msg.Instruction) -> None:
        self._instruction = instruction.id
        self._stage.begin(instruction.phrases)
        self._answer()

    def _take(self, request: msg.StepRequest) -> None:
        self._request = request
        self._answer()

    def _answer(self) -> None:
        """The instruction, the request and the frame may come in any order."""
        request = self._request
        if request is None or request.id.instruction != self._instruction:
            return
        needed = list(TOPICS) if self.config.perception.labels == "simulator" else ["color"]
        frame = self._frames.newest(convert.nanoseconds(request.earliest_frame), needed)
        if frame is None:
            return
        rgb = convert.image_from_msg(frame["color"], "rgb8")
        true_labels = None
        if "true_labels" in needed:
            true_labels = convert.image_from_msg(frame["true_labels"], "mono8")
        # A step that is asked for again must not count twice.
        rewind = request.rewind or request.id == self._answered
        percept, labels = self._stage.step(
            rgb, true_labels, StepRequest(request.done_probability, rewind)
        )
        self._request, self._answered = None, request.id

        header = frame["color"].header
        image = convert.image_to_msg(labels, "mono8", header)
        self._labels.publish(msg.FrameLabels(frame=header.stamp, id=request.id, labels=image))
        self._percepts.publish(convert.percept_to_msg(percept, request.id, header.stamp))


def main() -> None:
    spin(PerceptionNode)
