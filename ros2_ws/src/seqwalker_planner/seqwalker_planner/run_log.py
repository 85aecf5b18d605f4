"""Logs each instruction, task and stop, and keeps the `run.json` of the latest runs."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from seqwalker.errors import InputError
from seqwalker.record import RunRecord, photos_of
from seqwalker.storage import user_path
from seqwalker_planner.run import Run
from seqwalker_ros import convert
from seqwalker_ros.node import StageNode, state_folder

RUN_NAME = re.compile(r"\d{8}T\d{6}Z-\d+")
"""When the run ended, and its instruction's id. Nothing else in the folder is ever deleted."""
LOGGED_CHARACTERS = 300


class RunLog:
    """Explains runs: in the node's log as they go, and in a file once they have ended."""

    def __init__(self, node: StageNode) -> None:
        self._node, self._logger = node, node.get_logger()
        self._logged: dict[int, tuple[int, int, int]] = {}
        """How many steps, rounds and results of each run under way have been logged."""

    def note(self, run: Run) -> None:
        """Call it whenever a run has changed."""
        job = run.job
        if job.id not in self._logged:
            self._logger.info(f"instruction {job.id}: {job.text[:LOGGED_CHARACTERS]!r}")
        steps, rounds, results = self._logged.pop(job.id, (0, 0, 0))
        if run.step_count > steps and ((step := run.steps[-1]).cause or step.collided):
            at = convert.pose_from_msg(step.pose)
            self._logger.warning(f"stopped short at {at}: {step.cause or 'a collision'}")
        for result in run.results[results * (rounds == run.rounds) :]:
            where = f" at {result.pose}" * bool(result.pose)
            why = f": {result.reason}" * bool(result.reason)
            self._logger.info(f"task {result.task!r} is {result.status}{where}{why}")
        if not run.outcome:
            self._logged[job.id] = run.step_count, run.rounds, len(run.results)
            return
        self._logger.info(f"{run.outcome.status}: {run.outcome.message}")
        try:
            self._keep(run)
        except (InputError, OSError) as error:
            self._logger.error(f"the run could not be kept: {error}")

    def _keep(self, run: Run) -> None:
        node, job, kept = self._node, run.job, int(self._node.setting("kept_runs", 100.0))
        if kept <= 0 or not (run.outcome and run.steps):
            return
        folder = user_path(node.setting("runs_folder", "") or state_folder(node) / "runs")
        read = job.text, job.instruction.phrases, job.instruction.task_lines
        record = RunRecord.of(
            *read, [*map(convert.step_record, run.steps)], run.outcome, node.config
        )
        newest = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{job.id}"
        record.write(newest / "run.json", private=True)
        runs = sorted(
            (one for one in folder.iterdir() if RUN_NAME.fullmatch(one.name)), reverse=True
        )
        for old in [one for one in runs if one != newest][kept - 1 :]:
            for file in (old / "run.json", *photos_of(old / "run.json")):
                file.unlink(missing_ok=True)
            with suppress(OSError):  # The user has put something of their own in it.
                old.rmdir()
