"""Parse distances and turn angles, given in digits or in words."""

from text_to_num import alpha2digit

from seqwalker.language import grammar
from seqwalker.language.cursor import Cursor, one_of

_UNITS_M = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("cm", "centimetres", "centimeters"), 0.01),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("inch", "inches"), 0.0254),
    **dict.fromkeys(("yard", "yards"), 0.9144),
    # A person's step, since it is a person who counts them.
    **dict.fromkeys(("step", "steps", "pace", "paces"), 0.7),
}
_WORD = one_of(frozenset(grammar.NUMBERS))
_DECIMALS = r" point(?: (?:zero|one|two|three|four|five|six|seven|eight|nine)){1,2}"
_SPELT = rf"{_WORD}(?:(?:(?<=hundred) and)? {_WORD}){{0,3}}(?:{_DECIMALS})?|zero{_DECIMALS}"
_NUMBER = rf"(?:[0-9]*\.?[0-9]+|{_SPELT})"
_ROUGHLY = r"(?:(?:for|by|about|around|roughly|approximately|approx|another|just) ){0,3}"
_DISTANCE = (
    rf"{_ROUGHLY}(?:(?:a )?(?P<count>{_NUMBER})(?: or {_NUMBER}| of)?"
    r"|(?P<half>half an?|a half)|an?)"
    rf"(?P<more> and a half)?(?: more| small| big)? (?P<unit>{one_of(frozenset(_UNITS_M))})"
    r"(?P<after> and a half)?"
)
_DEGREES = rf"{_ROUGHLY}(?:a )?(?:(?P<count>{_NUMBER}) (?:degrees?|deg)|(?P<bare>45|90|180|360))"
_SLIGHT = r"slight|slightly|little|bit|diagonally|diagonal|half|soft|gentle"
_WAY = (
    rf"(?:(?:{_SLIGHT}|a|an|another|to|towards?|the|your|hard|sharp|sharply|immediate|immediately"
    r"|quick|first|next|second|quarter|turn|far|very) ){0,5}"
    r"(?P<way>left|right|(?:anti|counter)?clockwise(?! around))"
    r"(?!(?: side)? of| door| hallway| room| wall| corner)(?: side)?"
    r"(?!(?<=right) (?:away|now|here|there|next to|up to"
    r"|back|over|on (?:over|back|down|up)|to the|beside|behind))"
    rf"(?: turn)?(?: (?:a )?(?:{_SLIGHT}))?"
)
SLIGHT_DEG = 45.0


def take_distance_m(cursor: Cursor) -> float | None:
    if not (found := cursor.take(_DISTANCE)):
        return None
    count = _number(found["count"]) if found["count"] else 0.5 if found["half"] else 1.0
    return (count + 0.5 * bool(found["more"] or found["after"])) * _UNITS_M[found["unit"]]


def take_turn_deg(cursor: Cursor, usual_deg: float = 90.0) -> float | None:
    """Parse a turn such as "a slight left" or "30 degrees right". Positive is to the left."""
    size = cursor.take(_DEGREES)
    way = cursor.take(_WAY)
    size = size or (cursor.take(_DEGREES) if way else None)
    if not (size or way):
        return None
    if size:
        usual_deg = min(_number(size["count"] or size["bare"]), 360.0)
    elif way and set(way[0].split()) & set(_SLIGHT.split("|")):
        usual_deg = SLIGHT_DEG
    return -usual_deg if way and way["way"] in ("right", "clockwise") else usual_deg


def _number(text: str) -> float:
    """The value of a number in digits or in words."""
    parts = alpha2digit(text, "en", 0).split()
    return sum(float(grammar.NUMBERS.get(p, p)) for p in parts if p not in ("and", "point"))
