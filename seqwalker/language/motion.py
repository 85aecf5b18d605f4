"""Parse what follows a verb of motion: turns, distances, stairs and places."""

from seqwalker.language import grammar, nouns
from seqwalker.language.clause_parse import IT, NO_DETOURS, NO_STAIRS, ClauseParse
from seqwalker.language.cursor import Cursor, words
from seqwalker.language.landmarks import take_landmark, take_landmarks
from seqwalker.language.prepositions import add_place, take_places, take_prepositional
from seqwalker.language.quantity_rules import SLIGHT_DEG, take_distance_m, take_turn_deg
from seqwalker.language.tasks import Task, Verb

START = (
    r"(?:(?:back|to|at) ){0,2}(?:(?:the (?:place|spot) )?where(?:ver)? (?:you|we) (?:\w+ )?"
    r"(?:started|began|were|are|came from|start|begin|set off|set out)(?: .*)?"
    r"|(?:the |your |this )?(?:(?:start|starting|original|initial|current) "
    r"(?:point|position|place|spot|location)|start$|beginning$)(?! of)|the way you came)"
    r"|(?:back )?to (?:your (?:spot|place|post)|where (?:i|we) \w+ you(?: .*)?)"
    r"|back (?:over |to |right )?(?:here|me|this (?:spot|room|place))|home$"
)
_OBJECT_VERB = {
    **dict.fromkeys(grammar.VISITING | words("do try go head come return"), Verb.GO_TO),
    **dict.fromkeys(("pass", "follow", "circle", "turn"), Verb.PASS),
    **dict.fromkeys(("cross", "traverse", "take", "use", "walk"), Verb.GO_THROUGH),
    **dict.fromkeys(("enter", "reenter"), Verb.ENTER),
    "exit": Verb.LEAVE,
    "leave": Verb.LEAVE,
    "face": Verb.TURN,
}
"""What a verb asks of a noun that follows it with no preposition."""
_WALKING = words("go walk head move continue proceed keep travel drive roll carry advance step")
_ARRIVING = grammar.STOPPING | grammar.VISITING | {"come"}
_ONWARD = grammar.FUNCTION_WORDS | _WALKING | words("going walking moving bit little more further")
_IN_ORDER_TO = (
    r"to (enter|exit|leave|face|reach|check|inspect|look|find|proceed|continue"
    r"|(?:get|go|walk|head|pass)(?= to| between| through| past| into))"
)
_OTHER_FLOOR = (
    r"upstairs|downstairs|(?:up|down) (?:a|one) (?:floor|level)"
    r"|to the (?:second|third|top|upper|lower|next) (?:floor|level)"
)
_ELSEWHERE = r"(?:away )?from|facing|looking(?: \w+)?|with your back to|except|like|than"


def read_motion(cursor: Cursor, parse: ClauseParse) -> None:
    """Add the tasks of the rest of a clause whose verb has been taken."""
    direct = True
    if parse.verb in ("back", "reverse") and not cursor.sees("to|into|at"):
        cursor.take("up|away|off")
        parse.turn(180.0)
    while cursor:
        if cursor.take(START):
            parse.add(Verb.RETURN)
        elif _measure(cursor, parse):
            pass
        elif _further_verb(cursor, parse):
            direct = True
        elif (
            _stairs(cursor, parse)
            or _kept_aside(cursor, parse)
            or _set_apart(cursor, parse)
            or take_prepositional(cursor, parse)
            or (direct and _object(cursor, parse))
        ):
            direct = False
        elif parse.tasks and cursor.sees(r"(?:to|for)(?! the\b| your)|that|which|where|you|i|is"):
            break  # The rest is a reason or a description: "to let the dog out".
        else:
            direct &= cursor.next() in grammar.FUNCTION_WORDS | {"back"}
    _imply(parse)


def _object(cursor: Cursor, parse: ClauseParse) -> bool:
    """Add the tasks of a verb's direct object."""
    verb = Verb.GO_TO if cursor.sees("(?:some|any)?where(?:ver)?") else None
    verb = verb or _OBJECT_VERB.get(parse.verb)
    if not verb or (parse.verb == "turn" and not cursor.sees("the corner")):
        return False
    places = take_places(cursor)
    for place in places:
        add_place(parse, verb, place)
    return bool(places)


def _further_verb(cursor: Cursor, parse: ClauseParse) -> bool:
    """Consume an infinitive of purpose, as in "turn left to enter the kitchen"."""
    if found := cursor.take(_IN_ORDER_TO):
        last = parse.tasks[-1].landmark if parse.has_arrived else None
        parse.verb = found[1]
        if last and last.kind != "room" and parse.verb in grammar.VISITING:
            cursor.finish()
    return bool(found)


def _imply(parse: ClauseParse) -> None:
    """Add the task that a verb implies when nothing says where: "go back", "exit", "keep going"."""
    verb, said = parse.verb, set(parse.clause.text.split())
    verbs = {task.verb for task in parse.tasks}
    goes_back = "back" in said and not said & {"there", "your"}
    goes_on = verb in _WALKING and (said <= _ONWARD or "from" in said)
    if verb in ("exit", "leave") and not verbs & {Verb.LEAVE, Verb.GO_THROUGH, Verb.ENTER}:
        parse.tasks.insert(0, Task(Verb.LEAVE, parse.clause.phrase))
    elif parse.tasks or parse.declined:
        return
    elif verb == "return" or (goes_back and verb not in grammar.TURNING):
        parse.add(Verb.RETURN)
    elif verb in _WALKING and said & {"out", "outside"}:
        parse.add(Verb.LEAVE)
    elif verb == "enter" or (verb in _WALKING and said & {"in", "inside", "through"}):
        parse.add(Verb.ENTER, IT)
    elif verb in _ARRIVING or "there" in said or said <= words("go get going on over head"):
        parse.add(Verb.GO_TO, IT)
    elif goes_on or said & {"straight", "forward"}:
        parse.move(None)


def _stairs(cursor: Cursor, parse: ClauseParse) -> bool:
    """Decline a change of floor, if that is what the cursor is at."""
    start = cursor.at
    climbs = cursor.take(r"(?:back )?(?:up|down)(?! to)")
    climbs_anyway = parse.verb in ("climb", "ascend", "descend", "take", "use")
    flight = take_landmark(cursor) if climbs or climbs_anyway else None
    if not (flight and nouns.head(flight.text) in nouns.STAIRS):
        cursor.at = start
        if not cursor.take(_OTHER_FLOOR):
            return False
    parse.decline(NO_STAIRS)
    return True


def _measure(cursor: Cursor, parse: ClauseParse) -> bool:
    """Add the turn or the distance at the cursor, if there is one."""
    verb, start = parse.verb, cursor.at
    if verb in grammar.STOPPING | grammar.VISITING and verb not in ("hang", "look"):
        return take_distance_m(cursor) is not None
    if verb not in grammar.TURNING and cursor.take(r"(?:anti|counter)?clockwise"):
        return True
    backwards = cursor.take("back(?: up)?|backwards?")
    climbs = verb in ("climb", "ascend", "descend")
    if not climbs and (distance_m := take_distance_m(cursor)) is not None:
        if cursor.take(r"(?:up|down)(?: the (?:stairs|steps|staircase)|stairs|$)"):
            parse.decline(NO_STAIRS)
            return True
        if (backwards or cursor.take("back|backwards?")) and verb not in ("back", "reverse"):
            parse.turn(180.0)
        elif (turn_deg := take_turn_deg(cursor)) is not None:
            parse.turn(turn_deg)
        parse.move(distance_m)
        return True
    cursor.at = start
    about = r"a?round(?! (?:the|a|it|to the)\b)|back(?! to| into)|behind you"
    if cursor.take("(?:a )?uturn") or (verb in grammar.TURNING and cursor.take(about)):
        parse.turn(take_turn_deg(cursor, 180.0) or 180.0)
    elif not parse.has_arrived and not any(task.verb is Verb.TURN for task in parse.tasks):
        slight = verb in ("veer", "bear", "angle", "curve", "keep")
        if turn_deg := take_turn_deg(cursor, SLIGHT_DEG if slight else 90.0):
            parse.turn(turn_deg)
    return cursor.at > start


def _kept_aside(cursor: Cursor, parse: ClauseParse) -> bool:
    """Parse a place to keep on one side, as in "with the bed on your left"."""
    start, verb = cursor.at, parse.verb
    places = take_landmarks(cursor) if cursor.take("with") or verb == "keep" else []
    if not any(place.side for place in places):
        cursor.at = start
        return False
    if verb in grammar.STOPPING and not parse.tasks:
        parse.add(Verb.GO_TO, places[0])
    elif verb in grammar.MOTION | {""}:
        at = len(parse.tasks) - bool(parse.tasks and parse.tasks[-1].landmark)
        beside = [place for place in places if place.side in ("left", "right")]
        parse.tasks[at:at] = [Task(Verb.PASS, parse.clause.phrase, p) for p in beside]
    return True


def _set_apart(cursor: Cursor, parse: ClauseParse) -> bool:
    """Pass over a place that is named without being somewhere to go."""
    if cursor.take(r"without"):
        if cursor.sees(r"going|entering|passing|crossing|walking|using"):
            parse.decline(NO_DETOURS)
        cursor.finish()
        return True
    if not (found := cursor.take(_ELSEWHERE)):
        return False
    place = None if cursor.take(START) else take_landmark(cursor)
    if place and found[0] == "from " and cursor.sees("to") and not parse.tasks:
        parse.add(Verb.GO_TO, place)
    elif place and parse.verb in ("exit", "leave") and nouns.is_way(place.text):
        add_place(parse, Verb.GO_THROUGH, place)
    return True
