"""The skills about where the robot is as a whole: on which floor, and whether it knows."""

from seqwalker.actions import Status
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.navigation.goals import Goals, Wait
from seqwalker.perception.needs import Needs
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError


class Locate(Skill):
    """The skill that says where the robot is. A lost one has found itself before any task."""

    verbs = (Verb.LOCATE,)

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        floor, pose = context.snapshot.fix.floor, context.navigator.pose
        context.finding = Finding(remark=f"I am at {pose}{f' ({floor})' * bool(floor)}.")
        yield from ()


class BeOnFloor(Skill):
    """The skill for "go upstairs", which is done if the robot is there, and else asks for help."""

    verbs = (Verb.FLOOR,)

    def needs(self, task: Task) -> Needs:
        return Needs(floor_plan=True, landmarks=(Landmark(task.words[0], named=True),))

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        (name,) = context.needs.landmarks
        if name not in context.matches:
            yield Wait()
        if not any(place.named for place in context.matches[name].places):
            raise carry_me("that", name.text)


def carry_me(what: str, floor: str) -> TaskError:
    return TaskError(Status.BLOCKED, f"{what} is on another floor ({floor}): please carry me there")
