"""Model-written ways to say each part of an instruction. `|` parts the alternatives.

Changing any of them changes the generated splits, whose hashes the tests fix.
"""

import re
from functools import cache
from typing import NamedTuple


class Wordings(NamedTuple):
    common: str
    val: str = ""
    """Only the val split has these."""
    test: str = ""
    """Only the test split has these."""

    def of_split(self, split: str) -> list[str]:
        extra = {"val": self.val, "test": self.test}.get(split, "")
        return [wording for wording in f"{self.common}|{extra}".split("|") if wording]


WORDINGS = {
    "ahead": Wordings(
        "go straight|walk straight ahead|keep going straight|continue forward|head straight on"
        "|move forward|carry on ahead|walk forward",
        val="press on straight ahead",
        test="proceed straight forward",
    ),
    "bear": Wordings(
        "bear {side}|turn slightly {side}|veer {side}|make a slight {side}|angle to the {side}"
        "|turn a little to your {side}|head diagonally {side}",
        val="drift slightly to the {side}",
        test="swing a bit to the {side}",
    ),
    "turn": Wordings(
        "turn {side}|go {side}|take a {side}|make a {side}|turn to your {side}|head {side}"
        "|make a {side} turn|turn to the {side}|face {side}",
        val="hang a {side}",
        test="swing {side}|take a {side} turn",
    ),
    "around": Wordings(
        "turn around|turn back|turn all the way around|make a U-turn|turn round|spin around"
        "|face the other way",
        val="turn yourself around",
        test="turn back around",
    ),
    "where ahead": Wordings(
        "straight ahead|in front of you|ahead of you|directly ahead", test="just ahead"
    ),
    "where bear": Wordings(
        "ahead on your {side}|slightly to your {side}|ahead and to the {side}"
        "|a little to the {side}",
        val="somewhat to the {side}",
    ),
    "where turn": Wordings(
        "on your {side}|to your {side}|on the {side}|to the {side}", test="over on your {side}"
    ),
    "where around": Wordings("behind you|back behind you|at your back"),
    "pass": Wordings(
        "walk past {item}|go past {item}|pass {item}|pass {item} on your {side}|go by {item}"
        "|walk by {item} on the {side}|keep {item} on your {side}|continue past {item}",
        val="move beyond {item}",
        test="make your way past {item}",
    ),
    "doorway": Wordings("door|doorway|door|doorway|opening", val="entrance"),
    "beside": Wordings("next to|by|beside|near|close to", test="alongside"),
    "through": Wordings(
        "go through {door}|walk through {door}|take {door}|go through {door} into {entering}"
        "|enter {entering} through {door}|take {door} into {entering}|exit through {door}"
        "|leave {leaving} through {door}|head through {door} to {entering}|use {door}",
        val="slip through {door} into {entering}",
        test="step through {door} into {entering}|pass through {door}",
    ),
    "enter": Wordings(
        "enter {entering}|go into {entering}|walk into {entering}|leave {leaving}|exit {leaving}"
        "|head into {entering}|walk out of {leaving}|go out of {leaving} into {entering}",
        val="move on into {entering}",
        test="cross into {entering}",
    ),
    "along": Wordings(
        "walk down {leaving}|follow {leaving}|go along {leaving}|head down {leaving}",
        val="travel along {leaving}",
        test="proceed down {leaving}",
    ),
    "counted": Wordings(
        "the {ordinal} {door} on your {side}|the {ordinal} {door} on the {side}"
        "|the {ordinal} {door} to your {side}"
    ),
    "end": Wordings("the {door} at the end|the {door} at the far end|the {door} at the very end"),
    "goal": Wordings(
        "go to {item}|walk to {item}|walk up to {item}|head for {item}|stop by {item}"
        "|stop next to {item}|wait by {item}|stop at {item}|find {item}|go over to {item}"
        "|wait near {item}|stand beside {item}|check {item}|approach {item}|park by {item}",
        val="pull up at {item}|visit {item}",
        test="make your way to {item}|come to a halt by {item}",
    ),
    "stay": Wordings("wait there|stop there|stay there|stop|wait here", test="remain there"),
    "first": Wordings("first,|please|to start,|first", test="to begin with,"),
    "next": Wordings(
        "then|next,|after that,|now|from there,|afterwards,",
        val="once that is done,",
        test="following that,",
    ),
    "last": Wordings("finally,|lastly,|then|to finish,", val="last of all,"),
    "and": Wordings(" and | and | and |, then |, and | and then "),
    "hallway": Wordings("hallway|hall|corridor", val="passage"),
    "living room": Wordings("living room|lounge", test="sitting room"),
    "office": Wordings("office|study"),
    "sofa": Wordings("sofa|couch"),
    "dining table": Wordings("dining table|dinner table"),
    "bookshelf": Wordings("bookshelf|bookcase|shelves", val="bookshelves"),
    "nightstand": Wordings("nightstand|bedside table"),
    "wardrobe": Wordings("wardrobe|closet"),
    "chest of drawers": Wordings("chest of drawers|dresser"),
    "television": Wordings("television|TV|telly", test="TV set"),
    "floor lamp": Wordings("floor lamp|lamp", test="standing lamp"),
    "potted plant": Wordings("potted plant|plant", val="house plant"),
    "refrigerator": Wordings("refrigerator|fridge"),
    "stove": Wordings("stove|oven|cooker"),
    "kitchen counter": Wordings("kitchen counter|counter", test="countertop"),
    "sink": Wordings("sink|basin"),
    "bathtub": Wordings("bathtub|tub|bath"),
    "washing machine": Wordings("washing machine|washer"),
    "trash can": Wordings("trash can|bin|garbage can", val="trash bin"),
}


def names(text: str, label: str) -> bool:
    """Whether a text calls something by one of the names that training gives a label."""
    return _names_of(label).search(text) is not None


@cache
def _names_of(label: str) -> re.Pattern[str]:
    synonyms = WORDINGS[label].of_split("train") if label in WORDINGS else [label]
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, synonyms))})\b", re.IGNORECASE)
