"""A language model that takes its time holds up no heartbeat and no stop."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from graph_calls import finished
from seqwalker_interfaces.srv import SendInstruction
from std_msgs.msg import Header

from scenes import ROOM, write_glb
from seqwalker.actions import Status
from seqwalker_ros import qos

pytestmark = pytest.mark.slow

TEXT = "Wait 600 seconds."
ANSWER = {"language": "English", "steps": [{"said": TEXT, "do": "wait", "amount": "600 seconds"}]}


@pytest.fixture
def model():
    """A chat server that gives one answer, and only while `may_answer` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            server.is_asked.set()
            server.may_answer.wait(60)
            body = json.dumps({"choices": [{"message": {"content": json.dumps(ANSWER)}}]})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.is_asked, server.may_answer = Event(), Event()
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_stop_during_a_parse_wins(start_graph, light, model, tmp_path):
    arguments = {"scene": write_glb(tmp_path / "room.glb", ROOM), "labels": "predicted"}
    named = {"language.url": f"http://127.0.0.1:{model.server_port}/v1", "language.model": "slow"}
    with start_graph(arguments, light | named) as (client, _):
        client.wait_until_ready()
        service, beats = client.node.create_client(SendInstruction, "send_instruction"), []
        model.may_answer.set()
        running = client.send(TEXT).job
        model.may_answer.clear()
        model.is_asked.clear()
        late = service.call_async(SendInstruction.Request(instruction=TEXT))
        assert client.spin_until(model.is_asked.is_set, 30)
        client.node.create_subscription(Header, "heartbeat", beats.append, qos.LIVE)
        assert client.spin_until(lambda: len(beats) > 20, 30)
        client.send("Stop!")
        assert client.job(running).state is Status.CANCELLED and not late.done()
        model.may_answer.set()
        answer = finished(client, late)
        assert not answer.accepted and "told to stop" in answer.message
        assert client.agenda().state == "idle"
