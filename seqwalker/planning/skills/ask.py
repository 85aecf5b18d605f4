"""The skill that answers questions, each with a sentence and a picture."""

import math
from dataclasses import replace

import numpy as np

from seqwalker.language.tasks import Landmark, Question, Task, Verb
from seqwalker.mapping.scene_map import FREE
from seqwalker.mapping.snapshot import Place
from seqwalker.navigation.goals import Goals, Look, Turn
from seqwalker.planning.skills.counting import count_boxes, count_groups
from seqwalker.planning.skills.inquiry import MISFITS, Evidence, Inquiry
from seqwalker.planning.skills.looking import ROUND_RAD, ask_about_view
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext

PERSON = "person"
PETS = "cat", "kitten", "dog", "puppy", "pet"
"""Whatever else is alive is a person, and the robot cannot tell one from another."""
VISITS = Verb.GO_TO, Verb.ENTER
UNITS_S = {"day": 86400, "hour": 3600, "minute": 60}


class Ask(Skill):
    """The skill that answers a question from the map, by looking, or by asking a model."""

    verbs = (Verb.ASK,)

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        question = task.question
        assert question
        if question.kind == "photo":
            finding = yield from _take_photo(context)
        elif question.kind == "recap":
            finding = yield from _recap(context)
        elif question.kind != "open" and question.subject and _has_a_look(question.subject):
            finding = yield from _inquire(context, question, question.subject)
        else:
            finding = yield from _ask_model(context, question)
        context.finding = finding


def _take_photo(context: SkillContext) -> Goals[Finding]:
    if not context.config.map.keep_colour:
        return Finding(answer="I can keep no photo while map.keep_colour is off.", is_sure=False)
    return Finding(jpeg=(yield from ask_about_view(context)).jpeg, answer="Here is the photo.")


def _ask_model(context: SkillContext, question: Question) -> Goals[Finding]:
    reply = yield from ask_about_view(context, question.text)
    if reply.text:
        return Finding(jpeg=reply.jpeg, answer=reply.text, verdict=reply.verdict)
    why = reply.problem or "the vision-language model is not sure"
    return Finding(jpeg=reply.jpeg, answer=f"I cannot tell: {why}.", is_sure=False)


def _recap(context: SkillContext) -> Goals[Finding]:
    """What is round the places that this instruction led to or, with none, in the whole map."""
    if _just_visited(context):
        for turn_rad in ROUND_RAD:
            yield Turn(turn_rad, look=True) if turn_rad else Look()
    around = np.array(context.visited) if context.visited else None
    context.needs = replace(context.needs, inventory=True, around=around)
    jpeg = (yield from ask_about_view(context)).jpeg
    things, rooms = context.snapshot.things, context.snapshot.rooms
    lead = "Where I went, I saw" if context.visited else "So far I have seen"
    answer = f"{lead}: {', '.join(things) or 'nothing that I can name'}."
    if rooms and not context.visited:
        answer += f" Rooms: {', '.join(dict.fromkeys(rooms))}."
    return Finding(jpeg=jpeg, answer=answer)


def _inquire(context: SkillContext, question: Question, subject: Landmark) -> Goals[Finding]:
    at = _place_asked_about(context, question, subject)
    if at and not subject.near:
        subject = replace(subject, near=(at,))
    is_particular = bool(subject.owner)
    if subject.is_alive and not subject.text.removesuffix("s").endswith(PETS):
        is_particular = subject.text not in (PERSON, "people")
        subject = replace(subject, text=PERSON)
    inquiry = Inquiry(context, subject, at)
    evidence = yield from inquiry.run(question)
    place, is_there = evidence.place, evidence.is_there
    if is_there is None:
        why = evidence.doubt + (_where(context, place, None) if place else "")
        return Finding(place, evidence.jpeg, answer=f"I cannot tell: {why}.", is_sure=False)
    if not is_there:
        answer = "No. " * (question.kind == "presence") + _absence(context, subject, at, evidence)
        return Finding(None, evidence.jpeg, answer=answer, verdict=False)
    assert place
    if is_particular:
        what, which = ("someone", "who") if subject.text == PERSON else ("one", "whose")
        answer = f"I cannot tell {which} it is, but I found {what}{_where(context, place, at)}."
        return Finding(place, evidence.jpeg, answer=answer, is_sure=False)
    finding = Finding(place, evidence.jpeg, verdict=True)
    if question.kind == "count":
        return (yield from _count(context, inquiry, at, finding))
    name, where = _name(subject), _where(context, place, at)
    if place.named:
        answer = f"I was shown {name}{where}."
    elif evidence.seen_s is None:
        answer = f"I see {name}{where}."
    else:
        answer = f"I saw {name} {_ago(context, evidence.seen_s)}{where}."
    return replace(finding, answer="Yes. " * (question.kind == "presence") + answer)


def _count(
    context: SkillContext, inquiry: Inquiry, at: Landmark | None, first: Finding
) -> Goals[Finding]:
    """Only ever an estimate: one look-alike, or one thing that is missed, puts a count out."""
    while not at and (frontier := context.explorer.frontier()):
        yield from context.explorer.look_into(frontier)
    yield from inquiry.look_through_views(all_of_them=True)
    assert first.place
    least = context.config.lookup.enough
    places = [first.place, *inquiry.places(least, MISFITS)]
    sightings = [one for one in context.snapshot.sightings if one.score >= least]
    count = max(count_groups(places), count_boxes(sightings, places))
    return replace(first, answer=f"I cannot tell exactly: I count about {count}.", is_sure=False)


def _has_a_look(subject: Landmark) -> bool:
    return subject.named or not (subject.is_featureless or subject.kind == "opening")


def _just_visited(context: SkillContext, *also_past: Verb) -> Landmark | None:
    """Where the task before this one led, if the robot has at most waited since."""
    earlier = reversed(context.tasks[: context.number])
    last = next((one for one in earlier if one.verb not in (Verb.WAIT, *also_past)), None)
    is_visit = last and last.verb in VISITS and not (last.each or last.otherwise)
    return last.landmark if last and is_visit else None


def _place_asked_about(
    context: SkillContext, question: Question, subject: Landmark
) -> Landmark | None:
    """The place that the robot has just gone to, unless the question is about somewhere else."""
    if subject.near:
        at = _just_visited(context, Verb.ASK)
        return at if at and at.text in (one.text for one in subject.near) else None
    at = _just_visited(context)
    return at if at and question.kind != "where" and at.text != subject.text else None


def _absence(
    context: SkillContext, subject: Landmark, at: Landmark | None, evidence: Evidence
) -> str:
    none = "nobody" if subject.text == PERSON else f"no {subject.text}"
    if evidence.place:
        when = "" if evidence.seen_s is None else f" {_ago(context, evidence.seen_s)}"
        return f"I see {none} where I saw one{when}{_where(context, evidence.place, None)}."
    if at:
        return f"I see {none} {_preposition(at)} the {at.text}."
    plan = context.navigator.costmap.plan
    floor_m2 = (plan.occupancy == FREE).sum() * plan.cell_m**2
    return f"I found {none} in the {floor_m2:.0f} square metres of this floor that I could search."


def _name(subject: Landmark) -> str:
    return "someone" if subject.text == PERSON else f"the {subject.text}"


def _preposition(at: Landmark | None) -> str:
    return "at" if at and at.kind != "room" else "in"


def _where(context: SkillContext, place: Place, at: Landmark | None) -> str:
    (x, y), away_m = place.xy, math.dist(place.xy, context.navigator.pose.xy)
    room = f" in what looks like the {place.room}," * bool(place.room)
    room = f" {_preposition(at)} the {at.text}," if at else room
    return f"{room} {away_m:.1f} m from here, at x={x:.1f} y={y:.1f}"


def _ago(context: SkillContext, seen_s: float) -> str:
    """By the camera's clock, which in a simulation may have begun again since the map was made."""
    if (age_s := context.snapshot.time_s - seen_s) < 0:
        return "earlier"
    for unit, unit_s in UNITS_S.items():
        if count := int(age_s // unit_s):
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"
