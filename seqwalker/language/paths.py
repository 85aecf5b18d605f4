"""Read what follows a verb of motion: turns, distances, and places with their prepositions."""

from dataclasses import replace

from seqwalker.language import lexicon, nouns
from seqwalker.language.cursor import Cursor, words
from seqwalker.language.landmarks import NEAR, ONE, take_landmark, take_landmarks
from seqwalker.language.measures import SLIGHT_DEG, take_distance_m, take_turn_deg
from seqwalker.language.reading import IT, NO_STAIRS, Reading
from seqwalker.language.tasks import Landmark, Task, Verb

START = (
    r"(?:(?:back|to|at) ){0,2}(?:(?:the (?:place|spot) )?where (?:you|we) (?:\w+ )?"
    r"(?:started|began|were|are|came from|start|begin|set off)(?: .*)?"
    r"|(?:the|your) (?:start|beginning|(?:start|starting|original|initial) "
    r"(?:point|position|place|spot|location))(?! of)|the way you came|start$)"
    r"|back (?:over |to )?(?:here|me|this spot)"
)
_OBJECT_VERB = {
    **dict.fromkeys(lexicon.VISITING | {"do", "try"}, Verb.GO_TO),
    **dict.fromkeys(("pass", "follow", "circle"), Verb.PASS),
    **dict.fromkeys(("cross", "traverse", "take", "use", "walk"), Verb.GO_THROUGH),
    **{"enter": Verb.ENTER, "exit": Verb.LEAVE, "leave": Verb.LEAVE, "face": Verb.TURN},
    **dict.fromkeys(("go", "head", "come", "return"), Verb.GO_TO),
}
"""What a verb asks of a noun that follows it with no preposition."""
_PREPOSITION_VERB = (
    (r"out (?:of|from)", Verb.LEAVE),
    (r"through|across(?! from)|out(?= the| that)", Verb.GO_THROUGH),
    (r"into|inside(?: of)?|in(?! front| between| the direction)", Verb.ENTER),
    (r"past|by|beyond|around|along(?:side)?|down|up|over|under|via|before|after", Verb.PASS),
    (r"(?:to|on) the (?:left|right)(?: side)? of", Verb.PASS),
    (
        rf"(?:in )?between|{NEAR}|to|towards?|onto|for|with|in the direction of|as far as",
        Verb.GO_TO,
    ),
)
_ALONG = words("down up along over")
_WALKING = words("go walk head move continue proceed keep travel drive roll carry advance step")
_ELSEWHERE = (
    r"(?:away )?from|facing|looking(?: \w+)?|with your back to|opposite|without \w+ing|except"
)


def read_path(cursor: Cursor, reading: Reading) -> None:
    """Add the tasks of the rest of a clause whose verb has been taken."""
    verb, direct = reading.verb, True
    if verb in ("back", "reverse") and not cursor.sees("to|into|at"):
        reading.turn(180.0)
    while cursor:
        if cursor.take(START):
            reading.add(Verb.RETURN)
        elif _stairs(cursor, reading):
            direct = False
        elif _measure(cursor, reading):
            pass
        elif _kept_aside(cursor, reading) or _prepositional(cursor, reading):
            direct = False
        elif not reading.tasks and cursor.sees("(?:some|any)?where") and (at := _places(cursor)):
            reading.add(Verb.GO_TO, at[0])
        elif cursor.take(_ELSEWHERE):
            take_landmark(cursor)
            direct = False
        elif direct and verb in _OBJECT_VERB and (places := _places(cursor)):
            for place in places:
                _add(reading, _OBJECT_VERB[verb], place)
            direct = False
        elif reading.tasks and cursor.sees(r"to|for|that|which|where|you|i|is|are|like"):
            # The rest is a reason or a description: "to let the dog out".
            if cursor.sees(r"(?:to|for) (?:the|your|a|me|it)"):
                cursor.next()
            else:
                break
        else:
            direct &= cursor.next() in lexicon.FUNCTION_WORDS | {"back"}
    _imply(reading)


def _imply(reading: Reading) -> None:
    """What a verb means when nothing says where."""
    verb, said = reading.verb, set(reading.clause.text.split())
    verbs = {task.verb for task in reading.tasks}
    if verb in ("exit", "leave") and not verbs & {Verb.LEAVE, Verb.GO_THROUGH, Verb.ENTER}:
        reading.tasks.insert(0, Task(Verb.LEAVE, reading.clause.phrase))
    elif reading.tasks or reading.declined:
        return
    elif verb == "return" or (verb in lexicon.MOTION and "back" in said):
        reading.add(Verb.RETURN)
    elif verb in _WALKING and said & {"out", "outside"}:
        reading.add(Verb.LEAVE)
    elif verb == "enter" or (verb in _WALKING and said & {"in", "inside", "through"}):
        reading.add(Verb.ENTER, IT)
    elif verb in _WALKING and "there" not in said:
        reading.move(None)
    elif verb in lexicon.STOPPING | lexicon.VISITING | {"come"} or "there" in said:
        reading.add(Verb.GO_TO, IT)


def _stairs(cursor: Cursor, reading: Reading) -> bool:
    start = cursor.at
    climbs = cursor.take(r"(?:back )?(?:up|down)(?! to)") or (
        reading.verb in ("climb", "ascend", "descend", "take", "use")
        and not cursor.sees(r"\S+ \S+ steps? .+")
    )
    flight = take_landmark(cursor, depth=3) if climbs else None
    counted = reading.verb == "take" and "the" not in cursor.text[start : cursor.at].split()
    if not (flight and nouns.head(flight.text) in nouns.STAIRS and not counted):
        cursor.at = start
        if not cursor.take(r"upstairs|downstairs|(?:up|down) (?:a|one) (?:floor|level)"):
            return False
    reading.decline(NO_STAIRS)
    return True


def _measure(cursor: Cursor, reading: Reading) -> bool:
    verb, start = reading.verb, cursor.at
    if verb in lexicon.STOPPING | lexicon.VISITING - {"look"} and verb != "hang":
        return take_distance_m(cursor) is not None
    backwards = cursor.take("back|backwards?")
    if (distance_m := take_distance_m(cursor)) is not None:
        if (backwards or cursor.take("back|backwards?")) and verb not in ("back", "reverse"):
            reading.turn(180.0)
        elif (turn_deg := take_turn_deg(cursor)) is not None:
            reading.turn(turn_deg)
        reading.move(distance_m)
        return True
    cursor.at = start
    about = r"a?round(?! the| to| a)|back(?! to| into)" if verb in lexicon.TURNING else r"a uturn"
    if cursor.take(rf"{about}|(?:a )?uturn"):
        reading.turn(take_turn_deg(cursor, 180.0) or 180.0)
        return True
    placed = any(task.verb is Verb.TURN for task in reading.tasks)
    slight = verb in ("veer", "bear", "angle", "curve", "keep")
    if not placed and (turn_deg := take_turn_deg(cursor, SLIGHT_DEG if slight else 90.0)):
        reading.turn(turn_deg)
    return cursor.at > start


def _kept_aside(cursor: Cursor, reading: Reading) -> bool:
    """As in "with the bed on your left"."""
    start = cursor.at
    if (cursor.take("with") or reading.verb == "keep") and (places := take_landmarks(cursor)):
        if reading.verb == "keep" or any(place.side for place in places):
            moving = reading.verb in lexicon.MOTION or not reading.verb
            beside = [p for p in places if moving and p.side in ("left", "right")]
            at = len(reading.tasks) - bool(reading.tasks and reading.tasks[-1].landmark)
            reading.tasks[at:at] = [Task(Verb.PASS, reading.clause.phrase, p) for p in beside]
            if not moving and not reading.tasks and reading.verb in lexicon.STOPPING:
                reading.add(Verb.GO_TO, places[0])
            return True
    cursor.at = start
    return False


def _prepositional(cursor: Cursor, reading: Reading) -> bool:
    start = cursor.at
    for pattern, verb in _PREPOSITION_VERB:
        if (found := cursor.take(pattern)) and (places := _places(cursor)):
            _place(reading, found[0].strip(), verb, places)
            return True
        cursor.at = start
    return False


def _places(cursor: Cursor) -> list[Landmark]:
    start = cursor.at
    if cursor.take(r"it|them|there|(?:that|this)(?: spot| place| point)?$"):
        return [IT]
    if cursor.word in lexicon.VERBS - lexicon.NOUN_LIKE or cursor.sees(
        r"\w+ (?:the|my|a|me|it|up)"
    ):
        if cursor.word not in lexicon.FUNCTION_WORDS and not nouns.is_in(cursor.word, nouns.KNOWN):
            return []
    places = [place for place in take_landmarks(cursor) if is_place(place)]
    if not places:
        cursor.at = start
    return places


def is_place(landmark: Landmark) -> bool:
    last = nouns.head(landmark.text)
    if landmark.kind == "purpose" or last == ONE or nouns.is_in(last, nouns.KNOWN - {"step"}):
        return True
    vague = nouns.is_in(last, nouns.ABSTRACT) or landmark.text in nouns.PARTS
    return not vague or (last in ("thing", "place") and landmark.text != last)


def _place(reading: Reading, preposition: str, verb: Verb, places: list[Landmark]) -> None:
    tasks, phrase, doing = reading.tasks, reading.clause.phrase, reading.verb
    arrived = bool(tasks) and tasks[-1].verb is Verb.GO_TO and tasks[-1].landmark != IT
    turned = bool(tasks) and tasks[-1].verb is Verb.TURN
    at_rest = doing in lexicon.STOPPING | lexicon.VISITING
    if preposition in ("for", "with") and (tasks or doing in lexicon.STOPPING):
        return
    if preposition.endswith("between"):
        second = places[1] if len(places) > 1 else replace(places[0], other=True)
        tasks.append(Task(Verb.GO_TO if at_rest else Verb.PASS, phrase, places[0], second))
    elif preposition == "via" or (preposition == "after" and arrived):
        tasks[-1:-1] = [Task(Verb.GO_TO, phrase, place) for place in places]
    elif preposition == "before" and arrived and doing not in lexicon.STOPPING:
        tasks += [Task(Verb.GO_TO, phrase, place) for place in places]
    elif turned and preposition in ("at", "before", "after", "by", "near", "in front of", "around"):
        tasks[-1:-1] = [Task(Verb.PASS, phrase, place) for place in places]
    elif doing in lexicon.TURNING and preposition in ("to", "toward", "towards") and not tasks:
        reading.add(Verb.TURN, places[0])
    elif arrived and at_rest:
        return
    else:
        if at_rest or (preposition == "by" and doing in ("swing", "drop", "pop", "come", "nip")):
            verb = Verb.GO_TO
        elif doing == "pass" and verb is Verb.GO_TO and preposition not in ("to", "toward"):
            verb = Verb.PASS
        for place in places:
            if verb is Verb.PASS and place.kind == "room" and preposition in _ALONG:
                reading.add(Verb.GO_THROUGH, place)
            elif arrived and preposition in ("through", "past"):
                # "To the bed through the kitchen" names the way last.
                _add(reading, verb, place)
                tasks.insert(-1, tasks.pop())
            else:
                _add(reading, verb, place)


def _add(reading: Reading, verb: Verb, place: Landmark) -> None:
    is_way = place.kind == "opening" or nouns.is_in(nouns.head(place.text), nouns.DOORS)
    if is_way and verb in (Verb.GO_THROUGH, Verb.ENTER, Verb.LEAVE):
        verb, place = Verb.GO_THROUGH, replace(place, kind="opening")
    elif reading.verb == "follow" and verb is Verb.PASS and place.kind == "room":
        verb = Verb.GO_THROUGH
    elif (
        place.kind == "thing" and place != IT and nouns.is_in(nouns.head(place.text), nouns.THINGS)
    ):
        verb = {Verb.GO_THROUGH: Verb.PASS, Verb.ENTER: Verb.GO_TO}.get(verb, verb)
    reading.add(verb, None if verb is Verb.LEAVE and place.text in ("room", "it") else place)
