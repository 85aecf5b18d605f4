"""The lexicon of verbs, grouped by what they ask for, function words and numbers."""

from text_to_num import text2num


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MOTION = words(
    """go walk head move proceed continue travel drive roll come run hurry get make keep step carry
    navigate advance wander stroll scoot zip pop nip swing drop cruise venture report return circle
    loop cut work follow cross traverse climb ascend descend take use enter exit leave pass reenter
    back reverse dash rush race trundle squeeze slip sneak weave"""
)
STOPPING = words("stop wait stand park stay halt remain finish end sit hang settle pause be")
VISITING = words(
    """visit check inspect find locate reach approach arrive see look examine search hit tour patrol
    watch meet join show lead guide escort start begin scan survey explore seek peek verify confirm
    guard monitor observe view scout listen greet investigate hunt"""
)
TURNING = words("turn veer bear angle rotate spin pivot face curve")
HANDLING = words(
    """pick grab fetch bring put place open close shut lock unlock switch clean wash wipe vacuum mop
    sweep tidy empty fill water feed cook pour push pull press lift throw hand give deliver collect
    plug unplug fold play call text tell say sing dance jump fly wake set load unload fix answer
    knock ring send buy boil heat dust remove flush charge"""
)
CANCELLING = words("skip avoid ignore forget cancel scratch")
VERBS = MOTION | STOPPING | VISITING | TURNING | HANDLING | CANCELLING
NOUN_LIKE = HANDLING - words("pick grab fetch bring put give tell") | words(
    """head step back stand end work run cut circle loop curve angle face bear guide monitor guard
    report park drop swing roll drive lead show watch use pop be start reverse race rush dash
    tour"""
)
"""Verbs that are as often part of a name: "TV stand", "water cooler", "light switch"."""

DETERMINERS = words("the a an my your our his her its their this that these those some any another")
SUBJECTS = words(
    """i you we he she it they there someone somebody something everyone everybody nobody nothing
    what who how why"""
)
AUXILIARIES = words(
    """is are am was were be been has have had do does did will would shall should could might must
    cannot needs need wants want seems looks sounds smells keeps"""
)
PREPOSITIONS = words(
    """to toward towards into onto in on at by near beside behind past through across along
    alongside around between from of off out up down over under underneath beneath below above with
    without for inside outside within beyond opposite against via before after until next close
    adjacent about like than as upon away except"""
)
CONJUNCTIONS = words(
    "and or but so then because since if unless whether when once while where which though"
)
ADVERBS = words(
    """please now just again also too first last lastly finally next afterwards quickly slowly
    carefully quietly gently immediately directly straight ahead forward forwards backward backwards
    slightly sharply diagonally here there instead not only still already really very soon asap
    today tonight later thanks left right upstairs downstairs briefly eventually simply kindly
    somewhere anywhere exactly completely fully halfway midway yet actually maybe beforehand
    everywhere anyway almost promptly indoors upwards downwards probably definitely together
    twice"""
)
PRONOUNS = words("me us him them it yourself myself everything anything anyone anybody all both")
FUNCTION_WORDS = (
    DETERMINERS | SUBJECTS | AUXILIARIES | PREPOSITIONS | CONJUNCTIONS | ADVERBS | PRONOUNS
)
CHAT = words(
    """hope love thank welcome wish feel guess think hate remember note await enjoy excuse pardon
    forgive bless damn"""
)
"""Verbs that open small talk."""
CARDINALS = words(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred"""
)
NUMBERS = {word: text2num(word, "en") for word in CARDINALS} | {"couple": 2, "few": 3, "several": 4}
"""The value of each word that counts."""
ORDINALS = {
    **dict.fromkeys(("first", "1st", "nearest", "closest", "next", "nearer", "closer"), 1),
    **{word: rank for rank, word in enumerate(("second", "third", "fourth", "fifth"), 2)},
    **{word: int(word[0]) for word in ("2nd", "3rd", "4th", "5th")},
    **dict.fromkeys(("last", "final", "far", "farthest", "furthest", "farther", "further"), -1),
}


def _forms(verb: str) -> set[str]:
    stems = (verb, verb.removesuffix("e"), verb + verb[-1])
    return {stem + ending for stem in stems for ending in ("ing", "ed")}


BASE_FORM = {
    **{form: verb for verb in sorted(VERBS - {"be"}) for form in _forms(verb)},
    "gone": "go",
    "went": "go",
    "got": "get",
    "gotten": "get",
    "made": "make",
    "been": "be",
    "seen": "see",
    "found": "find",
    "taken": "take",
    **{verb: verb for verb in VERBS},
}
"""Each verb, by each of its forms."""
