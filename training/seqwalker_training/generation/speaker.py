"""A template-based instruction generator: one sentence for each leg of a route."""

from random import Random

from seqwalker.sim.house.furniture import KINDS
from seqwalker.sim.house.plan import HALLWAY, Item
from seqwalker_training.generation.facts import Direction, DoorFacts, Side
from seqwalker_training.generation.wordings import WORDINGS

ORDINALS = ("first", "second", "third")

Passed = list[tuple[Item, Side]]


class Speaker:
    """A template-based instruction generator: it writes the sentence for each leg of a route."""

    def __init__(self, rng: Random, split: str) -> None:
        self._rng, self._split = rng, split

    def say(self, slot: str, **values: str) -> str:
        """One of a slot's wordings. A name with no synonyms is said as it is."""
        if slot not in WORDINGS:
            return slot
        return self._rng.choice(WORDINGS[slot].of_split(self._split)).format(**values)

    def sentence(self, clauses: list[str], opener: str | None = None) -> str:
        *leading, last = clauses
        text = f"{', '.join(leading)}{self.say('and')}{last}" if leading else last
        if opener:
            text = f"{self.say(opener)} {text}"
        return f"{text[0].upper()}{text[1:]}."

    def turn(self, direction: Direction) -> list[str]:
        return [self.say(direction.turn, side=direction.side)]

    def to_item(self, direction: Direction, passed: Passed, item: Item) -> list[str]:
        passing = self.passing(passed)
        if not passing and self._chance(0.25):
            return [self.say("goal", item=f"{self._item(item)} {self._where(direction)}")]
        # A room has one of each kind, so what is in view needs no direction.
        in_view = direction.turn == "ahead" and self._chance(0.4)
        turn = [] if in_view else self.turn(direction)
        return [*turn, *passing, self.say("goal", item=self._item(item))]

    def to_door(self, facts: DoorFacts, passed: Passed) -> list[str]:
        rooms = {
            "leaving": f"the {self.say(facts.leaving)}",
            "entering": f"the {self.say(facts.entering)}",
        }
        if facts.leaving == facts.entering:
            rooms["entering"] = f"the next {self.say(facts.entering)}"
        noun, turn = self.say("doorway"), self.turn(facts.direction)
        passing = self.passing([p for p in passed if p[0] is not facts.beside])
        if facts.wall == "end":
            door = self.say("end", door=noun)
        elif facts.wall:
            door = self.say(
                "counted", ordinal=ORDINALS[facts.ordinal - 1], door=noun, side=facts.wall
            )
        elif facts.beside and (facts.ambiguous or self._chance(0.5)):
            door = f"the {noun} {self.say('beside')} {self._item(facts.beside)}"
        elif not passing and self._chance(0.3):
            door, turn = f"the {noun} {self._where(facts.direction)}", []
        elif self._chance(0.4):
            return [*turn, *passing, self.say("enter", **rooms)]
        else:
            door = f"the {noun}"
        if facts.wall and not passing and self._chance(0.35):
            passing = [self.say("along", leaving=f"the {self.say(HALLWAY)}")]
        return [*turn, *passing, self.say("through", door=door, **rooms)]

    def by_distance(self, direction: Direction, passed: Passed, metres: int) -> list[str]:
        turn = [] if direction.turn == "ahead" else self.turn(direction)
        far = f"{self.say('ahead')} for {metres} metre{'s' * (metres > 1)}"
        return [*turn, far, *self.passing(passed)]

    def to_goal(self, item: Item) -> str:
        return self.say("goal", item=self._item(item))

    def to_pass(self, item: Item, side: Side) -> str:
        return self.say("pass", item=self._item(item), side=side)

    def into(self, passed: Passed, leaving: str, entering: str, *, by_door: bool) -> list[str]:
        rooms = {"leaving": f"the {self.say(leaving)}", "entering": f"the {self.say(entering)}"}
        slot = "through" if by_door and self._chance(0.5) else "enter"
        return [*self.passing(passed), self.say(slot, door=f"the {self.say('doorway')}", **rooms)]

    def passing(self, passed: Passed) -> list[str]:
        if not passed or self._chance(0.45):
            return []
        item, side = self._rng.choice(passed)
        return [self.to_pass(item, side)]

    def _item(self, item: Item) -> str:
        colour = f"{item.colour} " if self._chance(0.35) and item.colour else ""
        return f"the {colour}{self.say(item.kind) if item.kind in KINDS else item.kind}"

    def _where(self, direction: Direction) -> str:
        return self.say(f"where {direction.turn}", side=direction.side)

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability
