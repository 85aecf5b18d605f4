"""Read a clause that gives a name to the place where the robot stands."""

from seqwalker.language import grammar
from seqwalker.language.cursor import Cursor
from seqwalker.language.drafts import Draft
from seqwalker.language.places import is_place
from seqwalker.language.tasks import Landmark, Verb
from seqwalker.language.wording import NAME_MARK, NAMING


def take_naming(cursor: Cursor, draft: Draft) -> bool:
    if found := cursor.take(NAMING):
        has_article = cursor.take("the|my|our|your") is not None
        name = " ".join(cursor.rest.replace(NAME_MARK, " ").split()).removesuffix(" from now on")
        only_says_so = found[0].endswith((" is ", " be ", " now "))
        if name and (not only_says_so or _may_be_name(name, has_article)):
            draft.add(Verb.NAME, Landmark(name))
            return True
    cursor.at = 0
    return False


def _may_be_name(name: str, has_article: bool) -> bool:
    """Tell "this is the reading nook" from "this is urgent" and "this is your last stop"."""
    parts, place = name.split(), Landmark(name)
    if parts[0] in grammar.FUNCTION_WORDS or set(parts) & (grammar.SUBJECTS | grammar.AUXILIARIES):
        return False
    return is_place(place) and (has_article or "'s" in name or place.is_familiar)
