"""Open questions about a picture: how one is put to a vision-language model, and its reply read."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Lock, Thread

from scipy.special import expit

from seqwalker.config import Config
from seqwalker.errors import InputError, cause, plain_line
from seqwalker.geometry import Array
from seqwalker.models.chat_server import ChatServer
from seqwalker.models.loading import load_vision_language_model
from seqwalker.models.vision_language import VisionLanguageModel
from seqwalker.perception.features import Reply
from seqwalker.sensors.codec import from_jpeg

AskModel = Callable[[bytes, str], Reply]
"""From a picture as JPEG and a question as it was worded, to a model's reply."""

SYSTEM = (
    "The picture is what a home robot's camera sees now. Answer from the picture alone, in one "
    'short sentence. Begin with "Yes." or "No." if the question allows. If the picture does not '
    'show the answer plainly, say only "I cannot tell".'
)
MOST_CHARACTERS = 300
YES_BIAS_LOGITS = 0.65
"""How far SmolVLM2 leans to yes, whatever the picture shows."""
OPPOSITES = {"open": "closed", "closed": "open", "shut": "open", "on": "off", "off": "on"}
"""It calls one door both open and closed, so it is made to choose between the two."""

_VERB = "is|are|was|were|has|have|does|do|did|can"
_LEAD = re.compile(r"(?:(?:tell me|let me know|check|see) )?(?:if|whether(?: or not)?|unless) ")
_NOT = re.compile(rf"\b({_VERB})(?: not|n't)\b")
_CLAUSE = re.compile(r"(.+?) (is|are|was|were) (.+)")
_YES_OR_NO = re.compile(rf"(?:{_VERB})\b(?!.* or )", re.I)
_STATE = re.compile(rf"(Is|Are) ((?:the|my|our) .+?)(?: still)? ({'|'.join(OPPOSITES)})\?")
_VERDICT = re.compile(r"\W*(yes\b|no(?=$|[.,;:!*]| it\b| the))", re.I)
_DOUBT = re.compile(r"\b(?:can ?not|can.t|unable to) (?:tell|see|say|be|determine)|not sure", re.I)


def load_model(config: Config) -> AskModel:
    """The one that the `answers` settings name. Only with `answers.url` does a picture leave."""
    own = config.answers
    if own.url:
        return partial(ask_server, ChatServer(own.url, own.model, own.key_variable, own.timeout_s))
    return partial(ask_local_model, load_vision_language_model(config), own.min_probability)


def ask_server(server: ChatServer, jpeg: bytes, wording: str) -> Reply:
    """A server gives no probability, so its model is told to say when it cannot tell."""
    question, is_negated = direct_question(wording)
    said = server.complete(question, system=SYSTEM, jpegs=[jpeg])
    text = plain_line(said.rpartition("</think>")[2])[:MOST_CHARACTERS]
    if _DOUBT.search(text):
        return Reply(jpeg)
    if word := _VERDICT.match(text):
        verdict = (word[1].lower() == "yes") != is_negated
        return Reply(jpeg, _said(verdict) if is_negated else text, verdict)
    return Reply(jpeg, text)


def ask_local_model(model: VisionLanguageModel, least: float, jpeg: bytes, wording: str) -> Reply:
    """It cannot tell unless it finds its answer at least so likely."""
    (question, is_negated), rgb, verdict = direct_question(wording), from_jpeg(jpeg), None
    if _YES_OR_NO.match(question):
        log_odds = _log_odds_of_yes(model, rgb, question)
        verdict, probability = (log_odds > 0) != is_negated, float(expit(abs(log_odds)))
        text = _said(verdict)
    else:
        text, probability = model.complete(rgb, f"{question} Give a very brief answer.")
    if probability < least:
        return Reply(jpeg, probability=probability)
    return Reply(jpeg, plain_line(text), verdict, probability)


def direct_question(wording: str) -> tuple[str, bool]:
    """The question to put, and whether its answer is to be turned round.

    Small models overlook "not", so "if the door is not open" is put as "Is the door open?".
    """
    text = re.sub(r"[<>\s]+", " ", wording)  # A model would obey a tag such as <image>.
    text = text.replace("\u2019", "'").strip(" ?.,")
    text, negations = text[:1].lower() + text[1:], 0
    if lead := _LEAD.match(text):
        text, negations = _NOT.subn(r"\1", text[lead.end() :], count=1)
        clause = _CLAUSE.fullmatch(text)
        text = f"{clause[2]} {clause[1]} {clause[3]}" if clause else f"is it true that {text}"
    return f"{text[:1].upper()}{text[1:]}?", bool(negations)


def _log_odds_of_yes(model: VisionLanguageModel, rgb: Array, question: str) -> float:
    if not (match := _STATE.fullmatch(question)):
        prompt = f"{question} Answer yes or no."
        return model.log_odds(rgb, prompt, "", "Yes", "No") - YES_BIAS_LOGITS
    verb, thing, state = match.groups()
    states, begun = (state, OPPOSITES[state]), f"{thing[0].upper()}{thing[1:]} {verb.lower()}"
    prompts = (f"{verb} {thing} {' or '.join(order)}?" for order in (states, states[::-1]))
    return sum(model.log_odds(rgb, prompt, begun, *states) for prompt in prompts) / 2


def _said(verdict: bool) -> str:
    return "Yes." if verdict else "No."


class Answerer:
    """Asks one question at a time in a thread, so that no step need wait for a slow model."""

    def __init__(self, model: AskModel) -> None:
        self._model, self._busy = model, Lock()
        self._asked: tuple[str, Future[Reply]] | None = None

    def ask(self, question: str, jpeg: bytes, wait_s: float | None) -> Reply | None:
        """None while the model works. Until `drop`, a question is about its first picture."""
        if not (self._asked and self._asked[0] == question):
            self.drop()
            self._asked = question, Future()
            Thread(target=self._work, args=[*self._asked, jpeg], daemon=True).start()
        with suppress(TimeoutError):
            return self._asked[1].result(wait_s)
        return None

    def drop(self) -> None:
        if self._asked:
            self._asked[1].cancel()
        self._asked = None

    def _work(self, question: str, reply: Future[Reply], jpeg: bytes) -> None:
        with self._busy:
            if not reply.set_running_or_notify_cancel():
                return
            try:
                reply.set_result(self._model(jpeg, question))
            except Exception as error:  # Whatever it is, a skill is waiting to hear of it.
                problem = str(error) if isinstance(error, InputError) else cause(error)
                reply.set_result(Reply(jpeg, problem=problem))
