"""The `read_instruction` service: how a text would be read, before anyone commits to it."""

from rclpy.callback_groups import ReentrantCallbackGroup
from seqwalker_interfaces.srv import ReadInstruction

from seqwalker.errors import InputError
from seqwalker.language.stop import Control, control_word
from seqwalker_planner.peers import Peers
from seqwalker_planner.reader import BackgroundReader
from seqwalker_ros.mission_messages import instruction_to_msg
from seqwalker_ros.node import StageNode


class PreviewService:
    """Reads texts and does nothing about them. It has its own reader, so it delays no real one."""

    def __init__(self, node: StageNode, peers: Peers) -> None:
        self._node, self._peers, self._reader = node, peers, BackgroundReader(node)
        node.create_service(
            ReadInstruction,
            "read_instruction",
            self._on_read,
            callback_group=ReentrantCallbackGroup(),
        )

    async def _on_read(self, asked: ReadInstruction.Request, _: object) -> ReadInstruction.Response:
        if word := control_word(asked.instruction):
            return ReadInstruction.Response(success=True, control=word.value)
        if not self._node.active or self._peers.names is None:
            return ReadInstruction.Response(message=self._peers.readiness[1])
        try:
            read = await self._reader.read(asked.instruction, self._peers.names)
        except InputError as error:
            return ReadInstruction.Response(message=str(error))
        control = "" if read.tasks else Control.STOP.value
        return ReadInstruction.Response(
            success=True, control=control, read=instruction_to_msg(read)
        )
