"""Draws commands from RoboCup@Home's 2018 grammar, in the files of gpsr-command-understanding."""

import re
from collections import defaultdict
from pathlib import Path
from random import Random
from xml.etree import ElementTree

SLOTS = {
    "room": ("locations", "room"),
    "beacon": ("locations", "*/location[@isBeacon='true']"),
    "placement": ("locations", "*/location[@isPlacement='true']"),
    "category": ("objects", "category"),
    "kobject": ("objects", "*/object"),
    "aobject": ("objects", "*/object[@type='alike']"),
    "gesture": ("gestures", "gesture"),
    "name": ("names", "name"),
}
FIXED = {"pron": "them", "question": "question", "whattosay": "$whattosay", "void": ""}


def draw(repository: Path, seed: int) -> str:
    """One of category 1 or 2."""
    folder = repository / "gpsr_command_understanding/resources/generator2018"
    rng, rules = Random(seed), defaultdict(list)
    for name in "common_rules.txt", f"gpsr_category_{1 + seed % 2}_grammar.txt":
        for head, body in re.findall(r"^(\$\w+) *=(.+)", (folder / name).read_text("utf-8"), re.M):
            rules[head].append(body.strip())

    def expanded(match: re.Match[str]) -> str:
        choices, rule, slot = match.groups()
        if not slot:
            return rng.choice(choices.split("|")) if choices else f"({rng.choice(rules[rule])})"
        if slot in FIXED:
            return FIXED[slot]
        file, path = SLOTS[slot]
        element = rng.choice(ElementTree.parse(folder / f"{file}.xml").findall(path))
        return element.get("name") or element.text or ""

    text, changes = "$Main", 1
    while changes:
        text, changes = re.subn(r"\(([^()]*)\)|(\$\w+)|\{(\w+)(?:[^{}]|\{.*?\})*\}", expanded, text)
    return " ".join(text.split()).replace(" ,", ",")
