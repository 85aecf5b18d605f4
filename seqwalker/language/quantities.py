"""Reads quantities exactly: distances, angles, durations, counts and coordinates.

Each reader takes the words of one quantity, and gives None unless all of them mean just one value.
"""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress

from text_to_num import text2num

from seqwalker.geometry import Point


def _units(sizes: Mapping[str, float]) -> dict[str, float]:
    return {word: size for words, size in sizes.items() for word in words.split()}


_METRES = _units(
    {
        "mm millimetre millimetres millimeter millimeters": 0.001,
        "cm cms centimetre centimetres centimeter centimeters": 0.01,
        "m metre metres meter meters": 1,
        "km kilometre kilometres kilometer kilometers": 1000,
        "in inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "yd yds yard yards": 0.9144,
        "step steps pace paces": 0.7,  # A person's, since it is a person who counts them.
    }
)
_DEGREES = _units(
    {
        "° deg degs degree degrees": 1,
        "rad radian radians": 57.29577951308232,
        "turn turns circle circles rotation rotations revolution revolutions": 360,
    }
)
_SECONDS = _units(
    {
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "day days": 86400,
        "week weeks": 604800,
    }
)
_VAGUE = {"couple": 2, "few": 3, "several": 4, "dozen": 12}
_PARTS = _units({"half halves": 2, "third thirds": 3, "quarter quarters": 4})
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_HEDGE = r"(?:(?:for|by|about|around|roughly|approximately|approx|exactly|just|only|some|~) )*"
_PADDING = r"\b(?:more|further|small|big|little|full|whole|complete|or so)\b"
_TOKEN = re.compile(r"(?<![\w°])[-+]?\.?\d[\d.,/]*(?<![.,])|\d[\d.,/]*(?<![.,])|[^\W\d]+|[^\s-]")
MOST_CHARACTERS = 100


def distance_m(text: str) -> float | None:
    """Negative for "-2 metres"."""
    return _measure(text, _METRES)


def angle_deg(text: str) -> float | None:
    """A bare number is in degrees."""
    angle = _measure(text, _DEGREES)
    return _measure(f"{text} degrees", _DEGREES) if angle is None else angle


def duration_s(text: str) -> float | None:
    seconds = _measure(text, _SECONDS)
    return None if seconds is None or seconds < 0 else seconds


def count(text: str) -> int | None:
    """Of "twice", "three times", "2 rounds" or "3"."""
    words = re.sub(r"^x | (?:x|times?|rounds?|laps?|loops?)$", "", _plain(text))
    value = _TIMES.get(words) or number(words)
    return int(value) if value is not None and value >= 0 and value % 1 == 0 else None


def point(text: str) -> Point | None:
    """Of "x=2, y=3", in either order, or "(2, 3)"."""
    value = r"([-+]?\d*[.,]?\d+)(?: ?(?:m|met(?:re|er)s?)\b)?"
    text = _folded(text[:MOST_CHARACTERS]).strip("()[]. ")
    if found := re.fullmatch(rf"([xy])[ =:]*{value}(?:[ ,;]|and)+([xy])[ =:]*{value}", text):
        by_axis = {found[1]: found[2], found[3]: found[4]}
    elif found := re.fullmatch(rf"{value} ?[,;] ?{value}", text):
        if "," in found[1] + found[2] and not re.search(r"[,;] |;", text):
            return None  # Which comma of "1,5,2" is the decimal one?
        by_axis = {"x": found[1], "y": found[2]}
    else:
        return None
    x, y = (number(by_axis.get(axis, "")) for axis in "xy")
    return None if x is None or y is None else (x, y)


def has_number(text: str) -> bool:
    words = _TOKEN.findall(_folded(text))
    return any(c.isnumeric() for c in text) or any(w in _TIMES or _whole(w) for w in words)


def number(words: str) -> float | None:
    """The value of a number in digits or in lower-case words, set apart by single spaces."""
    if found := re.fullmatch(r"(?:minus |negative |-)(?!-)(.+)", words):
        return None if (size := number(found[1])) is None or size < 0 else -size
    if found := re.fullmatch(r"(.+?) (?:and )?(\d+/\d+)|(.+) and (\w+ [a-z]+|half)", words):
        whole, part = _whole(found[1] or found[3]), _fraction(found[2] or found[4])
        if whole is not None and part is not None and part < 1:
            return whole + part
    if found := re.fullmatch(r"(?:(.+) )?point (.+)", words):
        whole, digits = _whole(found[1] or "0"), [*map(_whole, found[2].split())]
        if len(digits) == 2 and (tens := _whole(found[2])) and tens > 20:
            digits = [tens]
        is_read = whole is not None and None not in digits
        return float(f"{whole}.{''.join(map(str, digits))}") if is_read else None
    # Before three digits, a comma may set off thousands or decimals.
    if re.fullmatch(r"\+?(?:\d*\.\d+|0,\d+|\d+,(?!\d{3}$)\d+)", words):
        return float(words.replace(",", "."))
    whole = _whole(words)
    return _fraction(words) if whole is None else whole


def _whole(words: str) -> int | None:
    if re.fullmatch(r"\+?\d+", words):
        return int(words)
    if (vague := re.sub(r"^a | of$", "", words)) in _VAGUE:
        return _VAGUE[vague]
    # text2num passes over a leading zero, and takes "o" for one.
    if words == "zero" or not re.match(r"(?:zero|o|nought) |o$", words):
        with suppress(ValueError):
            return int(text2num(re.sub(r"^a (?=hundred|thousand)", "one ", words), "en"))
    return None


def _fraction(words: str) -> float | None:
    if found := re.fullmatch(r"(\d+)/([1-9]\d*)", words):
        return int(found[1]) / int(found[2])
    lead, _, part = words.rpartition(" ")
    share = 1 if lead in ("", "a") else _whole(lead)
    return share / _PARTS[part] if share and part in _PARTS else None


def _measure(text: str, units: Mapping[str, float]) -> float | None:
    """The sum of terms in falling units, as in "5 feet 6 inches" or "an hour and a half"."""
    terms, words = list[tuple[float | None, float]](), list[str]()
    for word in _plain(text).split():
        if word not in units:
            words.append(word)
            continue
        amount = " ".join(words[bool(terms) and words[:1] == ["and"] :])
        if word == "mm":  # Nobody means a millimetre and a half.
            amount = re.sub(r"^(-?[1-9]\d?),(\d{3})$", r"\1\2", amount)
        terms.append((_amount(amount), units[word]))
        words = []
    if words and terms:
        terms.append((_fraction(" ".join(words[1:])) if words[0] == "and" else None, terms[-1][1]))
    sizes = [size for _, size in terms[: len(terms) - bool(words)]]
    amounts = [amount for amount, _ in terms if amount is not None]
    is_whole = terms and len(amounts) == len(terms) and all(one >= 0 for one in amounts[1:])
    if not is_whole or sizes != sorted(set(sizes), reverse=True):
        return None
    total = sum(abs(amount) * size for amount, (_, size) in zip(amounts, terms, strict=True))
    return round(-total if amounts[0] < 0 else total, 9)


def _amount(words: str) -> float | None:
    """How many of a unit. Of "two or three", it is the lesser."""
    if words in ("a", "an", "another"):
        return 1
    words = re.sub(r"^another |^an? (?=\d)| (?:of )?an?$", "", words)
    if (value := number(words)) is not None or not words:
        return value
    if found := re.fullmatch(r"(.+?) (?:or|to) (.+)", words):
        low, high = number(found[1]), number(found[2])
        return low if low and high and 0 < low < high <= 2 * low else None
    return number(words[2:]) if words.startswith("a ") else None


def _folded(text: str) -> str:
    """NFKC alone would run "1½" together as eleven halves, and "2²" as twenty-two."""
    apart = "".join(f" {c}" if c.isnumeric() and not c.isdecimal() else c for c in text)
    plain = unicodedata.normalize("NFKC", apart.replace("º", "°")).casefold()
    return re.sub("[\u2212\u2010-\u2013]", "-", plain).replace("\u2044", "/")


def _plain(text: str) -> str:
    """The words and numbers, set apart by single spaces, less those that change no value."""
    if len(text) > MOST_CHARACTERS:
        return ""
    text = re.sub(r"(?<=\d)-(?=\d+(?![\d/]))", " to ", _folded(text).rstrip(".,;!? "))
    text = re.sub(r"(?<![\w°])-[ -](?=\d)", "? ", text)  # A dash, or a minus sign?
    text = re.sub(_PADDING, "", re.sub(r"(?<=[a-z])[.,](?= )", "", text))
    return re.sub(rf"^{_HEDGE}", "", " ".join(_TOKEN.findall(text)))
