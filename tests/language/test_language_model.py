"""A language model in the parser's place: a scripted server for its faults, and a real one."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.planning.agents import parse_instruction

KEY = "sk-not-a-real-key"


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, answer = self.server.answer
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("CHAT_KEY", KEY)
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        url, server.requests = f"http://127.0.0.1:{server.server_port}/v1", []
        settings = f"language.url={url}", "language.model=m", "language.key_variable=CHAT_KEY"
        server.config = load_config(overrides=settings)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def read(server, text, *steps, language="English", names=()):
    content = json.dumps({"language": language, "steps": steps})
    server.answer = 200, json.dumps({"choices": [{"message": {"content": content}}]})
    return parse_instruction(text, server.config, names)


def step(said, do, place="", **more):
    return {"said": said, "do": do, "place": place, **more}


def test_another_language_is_read_with_its_prohibition_time_quantity_and_names(server):
    instruction = read(
        server,
        "Fahr um 18:00 1,5 Meter vor. Dann zur Leseecke oder Küche, aber nicht über den Teppich.",
        step("um 18:00", "when", amount="at 18:00"),
        step("Fahr", "aside"),
        step("1,5 Meter vor.", "forward", amount="1.5 metres"),
        step("Dann zur Leseecke", "go to", "Leseecke", english="reading corner"),
        step("oder Küche,", "or", "Küche", english="kitchen"),
        step("aber nicht über den Teppich.", "keep off", "Teppich", english="rug"),
        language="German",
        names=["leseecke"],
    )
    lines = ["move: 1.5 m, avoiding rug", "go to: leseecke or kitchen, avoiding rug"]
    assert instruction.task_lines == lines and str(instruction.schedule) == "at 18:00"
    assert [task.phrase for task in instruction.tasks] == [0, 1]
    path, authorization, body = server.requests[0]
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["language", "steps"]
    assert KEY not in server.config.model_dump_json()


def test_a_stop_is_a_stop_in_any_language_and_an_english_one_asks_no_model(server):
    assert not parse_instruction("Stop!", server.config).tasks and not server.requests
    steps = step("Fahr nicht zum Sofa.", "keep off", "Sofa"), step("Anhalten.", "stop")
    assert not read(server, "Fahr nicht zum Sofa. Anhalten.", *steps, language="German").tasks


SOFA = step("Go to the sofa", "go to", "sofa")


@pytest.mark.parametrize(
    ("text", "steps", "why"),
    [
        ("Go to the sofa", [SOFA, step("go to the door", "go to", "door")], "not asked for"),
        ("Go to the sofa", [SOFA, SOFA], "not asked for"),
        ("Go to the sofa", [SOFA, step("", "explore")], "not asked for"),
        ("Go to the bedroom", [step("Go to the bedroom", "go to", "bed")], "named a place"),
        ("Don't go to the sofa", [SOFA], "passed over the words"),
        ("Go to the sofa, avoid the rug", [SOFA, step("avoid the rug", "aside")], "prohibition"),
        ("Go to the sofa", [step("Go to the sofa", "fly")], "steps.0.do"),
        ("Go to the sofa", [SOFA | {"only_if": "yes"}], "no question"),
        ("Drive 1,5 m", [step("Drive 1,5 m", "forward", amount="5 m")], "amount"),
        ("Drive twenty one m", [step("Drive twenty one m", "forward", amount="one m")], "amount"),
        ("Drive 2 m", [step("Drive 2 m", "forward")], "amount"),
        ("Go to the sofa upstairs", [SOFA, step("upstairs", "cannot")], "upstairs"),
    ],
)
def test_an_answer_that_strays_from_the_instruction_is_refused(server, text, steps, why):
    with pytest.raises(InputError, match=why):
        read(server, text, *steps)


@pytest.mark.parametrize(
    "answer",
    [(401, f"bad key {KEY}"), (307, ""), (200, "<html>"), (200, '{"choices": [{"message": {}}]}')],
)
def test_a_server_that_fails_is_named_and_its_key_is_not(server, answer):
    server.answer = answer
    with pytest.raises(InputError, match=r"127\.0\.0\.1") as refusal:
        parse_instruction("Go to the sofa", server.config)
    assert KEY not in str(refusal.value) and len(server.requests) == 1


@pytest.mark.parametrize("setting", [f"url=http://me:{KEY}@127.0.0.1/v1", f"key_variable={KEY}"])
def test_a_key_is_refused_as_a_setting_and_not_repeated(setting):
    with pytest.raises(InputError, match="key") as refusal:
        load_config(overrides=[f"language.{setting}"])
    assert KEY not in str(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "lines"),
    [("Go to the sofa.", ["go to: sofa"]), ("Va dans la cuisine.", ["go to: kitchen"])],
)
def test_a_real_server_answers_in_the_schema(text, lines):
    if not (url := os.environ.get("SEQWALKER_TEST_CHAT_URL")):
        pytest.skip("SEQWALKER_TEST_CHAT_URL does not name a local chat server")
    model = os.environ.get("SEQWALKER_TEST_CHAT_MODEL", "default")
    settings = f"language.url={url}", f"language.model={model}", "language.timeout_s=600"
    assert parse_instruction(text, load_config(overrides=settings)).task_lines == lines
