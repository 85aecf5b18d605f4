"""The instruction parser's entry points: cut text into phrases, and parse those into tasks."""

from collections.abc import Collection, Sequence

from seqwalker.config.settings import Style
from seqwalker.errors import InputError
from seqwalker.language.embedded.decoder import decode
from seqwalker.language.phrases import MAX_CHARACTERS, MAX_PHRASES, TOO_LONG, split_text, visible
from seqwalker.language.tasks import Itinerary


def cut_phrases(text: str, style: Style = "period") -> list[str]:
    """The phrases, in order and as typed, less list markers and spare white space.

    `period` cuts at sentence ends, line breaks and list items. `comma` and `conjunction` cut
    there too, and again at their own marks. `none` keeps the instruction whole.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    if not (phrases := split_text(text, style)):
        raise InputError("the instruction is empty: it has no words")
    if style == "none":
        return [" ".join(visible(text).split())]
    if len(phrases) > MAX_PHRASES:
        raise InputError(f"the instruction has {len(phrases)} phrases; the limit is {MAX_PHRASES}")
    return phrases


def read_tasks(phrases: Sequence[str], names: Collection[str] = ()) -> Itinerary:
    """The tasks of `cut_phrases(text)`, in the order in which to do them. Never raises.

    `names` are the places that users have named, which are taken just as they are written.
    """
    return decode(phrases, names)
