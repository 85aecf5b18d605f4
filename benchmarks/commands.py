"""Score an instruction parser on commands from public datasets. Nothing is driven.

A reading is right if it visits every required stop in order, goes nowhere else, and keeps every
prohibition. Otherwise it is declined if a message names each fault, or if it has no tasks, and
silently wrong if not.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import robocup
import typer
import yaml

from seqwalker.cli.options import Overrides
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Verb
from seqwalker.planning.agents import parse_instruction

HELD_OUT = Path(__file__).parent / "data" / "commands_held_out.yaml"
VERDICTS = "right", "declined", "silently wrong"
PASSING = Verb.PASS, Verb.GO_THROUGH, Verb.TURN
NOT_VISITS = Verb.AVOID, Verb.ALLOW, Verb.LEAVE

Command = dict[str, Any]
Visit = tuple[list[str], bool]
"""What a task's place is called, and whether the robot only passes or faces it."""


def main(
    folder: Annotated[Path, typer.Argument(help="It has commands/open.json.")],
    split: Annotated[str, typer.Option(help="dev (odd ids) or test (even ids).")] = "dev",
    alfred: Annotated[Path | None, typer.Option(help="A clone, for 80 more to test.")] = None,
    gpsr: Annotated[Path | None, typer.Option(help="A clone, for 40 more to test.")] = None,
    show: Annotated[bool, typer.Option(help="Print each reading that is not right.")] = False,
    overrides: Overrides = None,
) -> None:
    listed = json.loads((folder / "commands" / "open.json").read_bytes())
    commands = [one for one in listed if int(one["id"][-2:]) % 2 == (split == "dev")]
    commands += more_commands(alfred, gpsr) if split == "test" else ()
    config, table = load_config(overrides=overrides or ()), defaultdict[str, Counter[str]](Counter)
    for command in commands:
        try:
            read = parse_instruction(command["text"], config)
        except InputError as error:
            read = Instruction([], declined=(str(error),))
        verdict = judged(command, read)
        table[command["source"]][verdict] += 1
        if show and verdict != "right":
            print(f"{verdict}: {command['text']}\n  {read.task_lines} {read.declined}")
    table["all"] = sum(table.values(), Counter[str]())
    for source, counts in table.items():
        print(f"{source} ({counts.total()}):", ", ".join(f"{counts[v]} {v}" for v in VERDICTS))


def more_commands(alfred: Path | None, gpsr: Path | None) -> Iterator[Command]:
    for source, labels in yaml.safe_load(HELD_OUT.read_bytes()).items():
        for origin, written in labels.items():
            if source == "gpsr_generated":
                text = gpsr and robocup.draw(gpsr, origin)
            else:
                text = alfred and _alfred_text(alfred, *origin.split())
            stops = [
                {"any": one.strip(" ?~").split("|"), "optional": "?" in one, "via": "~" in one}
                for one in written.split(">")
            ]
            if text:
                yield {"source": f"more {source}", "text": text, "stops": stops, "avoid": []}


def _alfred_text(clone: Path, trial: str, annotation: str, step: str = "") -> str:
    (path,) = clone.glob(f"data/json_2.1.0/train/*/{trial}/traj_data.json")
    written = json.loads(path.read_bytes())["turk_annotations"]["anns"][int(annotation)]
    return " ".join((written["high_descs"][int(step)] if step else written["task_desc"]).split())


def judged(command: Command, read: Instruction) -> str:
    visits, kept = list[Visit](), [one.text for task in read.tasks for one in task.avoid]
    for task in read.tasks:
        names = [one.text for one in (task.landmark, task.between) if one]
        kept += names if task.verb is Verb.AVOID else ()
        if task.verb is Verb.RETURN or (names and task.verb not in NOT_VISITS):
            visits.append((names or ["start"], task.verb in PASSING))
    stops = command["stops"]
    if command.get("any_order"):
        stops = sorted(stops, key=lambda stop: [not _names(v[0], stop["any"]) for v in visits])
    faults = _faults(visits, stops) + [one for one in command["avoid"] if not _names(kept, one)]
    if not faults and read.tasks:
        return "right"
    told = f" {_plain(' '.join(read.declined))} "
    is_told = all(any(f" {_plain(word)} " in told for word in fault) for fault in faults)
    return "declined" if read.declined and (is_told or not read.tasks) else "silently wrong"


def _faults(visits: Sequence[Visit], stops: Sequence[Command]) -> list[list[str]]:
    """The words for each missed stop and wrong place, in the alignment that has fewest."""
    fewest = {(len(visits), len(stops), is_met): list[list[str]]() for is_met in (False, True)}
    for v in range(len(visits), -1, -1):
        for s in range(len(stops) - (v == len(visits)), -1, -1):
            for is_met in True, False:
                ways = [[visits[v][0], *fewest[v + 1, s, is_met]]] if v < len(visits) else []
                if s < len(stops):
                    stop = stops[s]
                    words = [*stop["any"], *filter(None, [stop.get("said")])]
                    missed = [] if is_met or stop.get("optional") else [words]
                    ways.append(missed + fewest[v, s + 1, False])
                    if v < len(visits) and _names(visits[v][0], stop["any"]):
                        meets = is_met or not visits[v][1] or bool(stop.get("via"))
                        ways.append(fewest[v + 1, s, meets])
                fewest[v, s, is_met] = min(ways, key=len)
    return fewest[0, 0, False]


def _names(texts: Sequence[str], words: Sequence[str]) -> bool:
    """Whether a text, or either side of its "of", ends in one of the words."""
    sides = [f" {_plain(side)}" for text in texts for side in (text, *text.split(" of "))]
    return any(side.endswith(f" {_plain(word)}") for side in sides for word in words)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"e?s$|e$", "", word) for word in re.findall(r"\w+", text.casefold()))


if __name__ == "__main__":
    typer.run(main)
