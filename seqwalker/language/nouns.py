"""The parser's lexicon of nouns and adjectives. Landmarks may also use words outside it."""

from seqwalker.language import grammar, household
from seqwalker.language.grammar import words

ROOMS = words(
    """room kitchen kitchenette bedroom bathroom restroom washroom office study den lounge hall
    hallway corridor passage passageway walkway foyer lobby entryway vestibule closet pantry laundry
    gym garage library nursery playroom sunroom conservatory balcony patio porch deck terrace garden
    yard backyard courtyard basement cellar attic loft landing area space suite ensuite studio
    workshop mudroom parlor parlour theater theatre cinema sauna spa house home building apartment
    flat outside aisle path pathway guestroom atrium ballroom veranda gallery outdoors"""
)
OPENINGS = words("doorway archway arch opening entrance entry exit threshold gap doorframe")
DOORS = words("door gate frame")
STAIRS = words("stair stairs staircase stairway stairwell step steps flight ladder upstairs")
THINGS = words(
    """couch settee loveseat recliner futon beanbag seat table counter countertop worktop island bar
    dresser drawer armoire cupboard bookcase sideboard credenza hutch console chest vanity rack
    stand unit fridge freezer hob cooker toaster blender machine maker washer dryer basin tap faucet
    tub bath tv telly screen monitor laptop printer router stereo radio phone charger dock station
    base lamp light chandelier heater thermostat boiler plant flower tree painting photo portrait
    poster artwork statue sculpture carpet mat curtain blind banister column post bin trash rubbish
    garbage recycling hamper basket bowl tray tank aquarium cage cot cradle mattress pillow blanket
    barbell dumbbell weight bike drum keyboard pool jacuzzi grill fountain elevator corner nook spot
    alcove mantel hearth board whiteboard shelves shelving loo vacuum suitcase backpack coat
    umbrella equipment furniture appliance sign art rail handrail divider bookshelves trashcan
    footstool pouffe houseplant planter doormat hammock easel sectional workbench cooler rower
    elliptical icebox wastebasket hood"""
) | {name.split()[-1] for name in (*household.THINGS, "wall", "floor")}
ADJECTIVES = words(
    """red orange yellow green blue purple pink brown black white grey gray beige cream gold silver
    tan teal dark light bright big large huge small little tiny tall short long wide narrow low high
    round square circular oval rectangular wooden wood metal glass leather marble stone brick
    plastic wicker steel old new open closed double sliding main front back spare master"""
)
ABSTRACT = words(
    """time day night morning evening afternoon today tonight tomorrow week weekend minute second
    moment hour while bit sec break rest nap sleep workout exercise dinner lunch breakfast supper
    snack job work task errand chore plan list order route tour trip round patrol thing stuff favor
    favour idea problem worry rush hurry luck thanks boy girl buddy mate pal friend robot bot dear
    way direction destination goal end point look peek glance turn stop visit care note question
    request instruction emergency mess news reason sure course total rule change test lot pace speed
    left right side step distance position location place bedtime showtime help attention urgent
    important easy simple quick fine good great nice perfect ready done fun one love dream goodnight
    bye goodbye ugh oops hmm wow lol yay phew anyway cool awesome company game movie show meeting
    party rain weather itinerary schedule mission agenda sequence following waypoint checklist
    priority opportunity chance command notice update report status kindness am pm o'clock lap
    safety million god spots needful loop honour honor"""
)
CREATURES = words(
    """cat dog puppy kitten pet baby kid child children guest visitor person people mum mom dad son
    daughter wife husband partner grandma grandpa granny brother sister neighbour neighbor guy
    plumber courier postman mailman driver"""
)
FIXTURES = words("light floor trash rubbish garbage photo picture")
"""Loose in "turn on the light" and "take a picture", and otherwise places themselves."""
_SMALL = words(
    """delivery package parcel mail letter key phone remote laptop tablet wallet purse glasses book
    cup mug plate dish bottle pan pot food milk beer drink water leftovers clothes shoe sock slipper
    toy towel cushion pillow blanket bag spill leak crumb dirt temperature lock handle knob dial
    setting level burner damage teddy"""
)
PORTABLE = _SMALL | words(
    """toaster blender maker monitor printer router stereo radio charger lamp thermostat flower
    photo portrait statue sculpture basket bowl tray dumbbell keyboard backpack coat umbrella kettle
    utensil vase clock speaker box ball"""
)
"""What one hand could carry, whether or not it is a place to go to."""
LOOSE = CREATURES | FIXTURES | _SMALL
"""What is looked for or handled at a place, more often than it is the place."""
PARTS = words(
    """side end edge front back rear top bottom foot head base middle midpoint backside center
    centre left right corner part half length rest inside outside set pair row couple group bunch
    flight piece beginning start threshold direction vicinity"""
)
"""In "the back of the sofa", the landmark is the sofa."""
INFORMAL = {
    "telly": "television",
    "tv": "television",
    "loo": "toilet",
    "fridge": "refrigerator",
    "icebox": "refrigerator",
    "night stand": "nightstand",
    "bed room": "bedroom",
    "door way": "doorway",
    "entry way": "entryway",
    "hall way": "hallway",
    "stair case": "staircase",
    "bin": "trash can",
    "hob": "stove",
    "cooker": "stove",
    "settee": "sofa",
    "couch": "sofa",
    "hall": "hallway",
    "lounge": "living room",
}
KNOWN = ROOMS | OPENINGS | DOORS | STAIRS | THINGS


def is_in(word: str, nouns: frozenset[str]) -> bool:
    """Whether the word or its singular is among the nouns."""
    return not nouns.isdisjoint((word, word.removesuffix("s"), word.removesuffix("es")))


def is_known(word: str) -> bool:
    """Whether the word is a listed room, opening or piece of furniture."""
    return is_in(word, KNOWN)


def formal(text: str) -> str:
    """Replace an informal noun: a "grey bin" is a trash can, but a "toy bin" is not."""
    *before, last = text.split()
    if before and (compound := INFORMAL.get(f"{before[-1]} {last}")):
        return " ".join([*before[:-1], compound])
    if last in INFORMAL and last not in ("tv", *ROOMS) and set(before) <= ADJECTIVES | ROOMS:
        return " ".join([*before, INFORMAL[last]])
    return INFORMAL.get(text, text)


def is_vague(text: str) -> bool:
    """Whether it is nowhere that one could go, as "a moment" and "the other side" are."""
    last = head(text)
    if last in ("thing", "place", "point"):
        return text == last or text.split()[0] in ("first", "last", "next")
    if text == "corner" or last in ("step", "steps", "one"):
        return False
    return is_in(last, ABSTRACT) or text in grammar.NUMBERS or text in PARTS | ADJECTIVES


def is_way(text: str) -> bool:
    """Whether the text names a door or an opening."""
    return is_in(head(text), OPENINGS | DOORS)


def head(text: str) -> str:
    """The head noun: "table" in "coffee table", and "chest" in "chest of drawers"."""
    return text.split(" of ")[0].rpartition(" ")[2]
