"""Draw one step of a run: the camera's view, the map with the path, and the instruction."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from seqwalker.actions import Mode
from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.mapping.zones import Zone
from seqwalker.record import StepRecord
from seqwalker.visualization.map_view import ACCENT, GROUND, INK, MUTED, PAPER, MapView

SIZE = (1280, 720)
CAMERA_SIZE = (640, 480)
"""At the top left, over the instruction. The map has the right half."""
LINE, LINES, COLUMNS = 23, 8, 68

LETTERBOX = (16, 21, 28)
MODE_COLOURS = {Mode.EXPLORE: (18, 112, 63), Mode.VERIFY: (143, 84, 0)}


class Painter:
    """Draws a video frame for each step of one run, in order.

    `phrases` are the lines listed under the camera's view: the instruction's phrases, or its tasks.
    """

    def __init__(self, phrases: Sequence[str], labels: Sequence[str], label_source: str) -> None:
        self._labels, self._label_source = labels, label_source
        self._lines = [
            (number, line)
            for number, phrase in enumerate(phrases)
            for line in textwrap.wrap(f"{number + 1}. {phrase}", COLUMNS, subsequent_indent="    ")
        ]
        self._path: list[Point] = []
        self._font = ImageFont.load_default(17)

    def paint(
        self, rgb: Array, scene_map: SceneMap, step: StepRecord, zones: Sequence[Zone] = ()
    ) -> Array:
        """`zones` are all those in force, where an instruction adds to the map's own."""
        pose = Pose(step.pose[0], step.pose[1], np.radians(step.pose[2]))
        self._path.append(pose.xy)
        canvas = Image.new("RGB", SIZE, PAPER)
        image, (width, height) = Image.fromarray(rgb), CAMERA_SIZE
        canvas.paste(ImageOps.pad(image, CAMERA_SIZE, Image.Resampling.BICUBIC, LETTERBOX))
        canvas.paste(GROUND, (width, 0, *SIZE))
        view = MapView(scene_map, SIZE[0] - width, labelled=True, also=self._path, zones=zones)
        view.write_names(self._labels)
        view.draw_robot(self._path, pose)
        canvas.paste(view.image, (width, (SIZE[1] - view.image.height) // 2))
        self._caption(ImageDraw.Draw(canvas), step, height)
        return np.asarray(canvas)

    def _caption(self, draw: ImageDraw.ImageDraw, step: StepRecord, top: int) -> None:
        action = step.action.value.replace("_", " ") + (" (collided)" if step.collided else "")
        reading = "   |   whole instruction" if step.line is None else ""
        draw.text((16, top + 12), step.mode.value.upper(), MODE_COLOURS[step.mode], self._font)
        draw.text((120, top + 12), f"step {len(self._path)}: {action}{reading}", INK, self._font)
        source = f"{self._label_source} labels"
        draw.text((SIZE[0] - 16, 12), source, MUTED, self._font, "ra")
        current = next((n for n, line in enumerate(self._lines) if line[0] == step.line), 0)
        first = max(0, min(current - LINES // 2, len(self._lines) - LINES))
        for row, (number, line) in enumerate(self._lines[first : first + LINES]):
            y, marked = top + 46 + row * LINE, step.line in (number, None)
            if marked:
                draw.rectangle((6, y, 10, y + LINE - 2), ACCENT)
            draw.text((16, y), line, ACCENT if marked else MUTED, self._font)
