"""One step as a picture: the camera, the map with the path on it, the phrases and the mode."""

import colorsys
import textwrap
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from seqwalker.actions import Mode
from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.record import StepRecord

PANEL = 480
SIZE = (2 * PANEL, PANEL + 240)
LINE, LINES, COLUMNS = 23, 8, 105
MIN_VIEW_M = 9.0
MIN_NAMED_CELLS = 10
ARROW = ((0, 0.4), (2.4, 0.3), (3.14, 0.08), (-2.4, 0.3))
"""The robot's outline, as bearings and distances."""

PAPER, INK, FADED, MARK = (24, 26, 32), (235, 235, 235), (130, 135, 145), (255, 205, 70)
PATH = (225, 50, 50)
MODE_COLOURS = {Mode.EXPLORE: (110, 215, 140), Mode.VERIFY: (255, 130, 90)}
OCCUPANCY_COLOURS = np.array([(70, 74, 84), (232, 232, 226), (15, 15, 18)], np.uint8)
LABEL_COLOURS = np.array(
    [np.multiply(colorsys.hsv_to_rgb(n * 0.618 % 1, 0.7, 0.85), 255) for n in range(256)], np.uint8
)


class Painter:
    """Draws the steps of one run, in order."""

    def __init__(self, phrases: Sequence[str], labels: Sequence[str], label_source: str) -> None:
        self._labels, self._label_source = labels, label_source
        self._lines = [
            (number, line)
            for number, phrase in enumerate(phrases)
            for line in textwrap.wrap(f"{number + 1}. {phrase}", COLUMNS, subsequent_indent="    ")
        ]
        self._path: list[Point] = []
        self._font, self._small = ImageFont.load_default(17), ImageFont.load_default(12)

    def paint(self, rgb: Array, scene_map: SceneMap, step: StepRecord) -> Array:
        pose = Pose(step.pose[0], step.pose[1], np.radians(step.pose[2]))
        self._path.append(pose.xy)
        canvas = Image.new("RGB", SIZE, PAPER)
        scale = PANEL / max(rgb.shape[:2])
        camera = Image.fromarray(cv2.resize(rgb, None, fx=scale, fy=scale))
        canvas.paste(camera, ((PANEL - camera.width) // 2, (PANEL - camera.height) // 2))
        canvas.paste(self._map(scene_map, pose), (PANEL, 0))
        self._caption(ImageDraw.Draw(canvas), step)
        return np.asarray(canvas)

    def _map(self, scene_map: SceneMap, pose: Pose) -> Image.Image:
        """All that is known, with +y up."""
        known = np.argwhere(scene_map.occupancy)[:, ::-1]
        known = np.vstack([known, scene_map.cell_of(np.array(self._path))])
        low, high = known.min(axis=0), known.max(axis=0)
        scale = PANEL / max(1.08 * (high - low).max(), MIN_VIEW_M / scene_map.cell_m)
        zoom = np.array([scale, -scale])
        shift = PANEL / 2 - zoom * (low + high) / 2

        def pixels(points: Sequence[Point]) -> list[float]:
            cells = np.array(points) / scene_map.cell_m - scene_map.first_cell
            return list((cells * zoom + shift).ravel())

        labels = scene_map.labels
        colours = np.where(
            labels[..., None], LABEL_COLOURS[labels], OCCUPANCY_COLOURS[scene_map.occupancy]
        )
        to_panel = np.column_stack([np.diag(zoom), shift])
        unknown = OCCUPANCY_COLOURS[0].tolist()
        panel = Image.fromarray(
            cv2.warpAffine(
                colours, to_panel, (PANEL, PANEL), flags=cv2.INTER_NEAREST, borderValue=unknown
            )
        )
        draw = ImageDraw.Draw(panel)
        taken: list[tuple[float, float, float, float]] = []
        for name, centre in self._named_places(labels):
            x, y = centre * zoom + shift
            box = left, top, right, bottom = draw.textbbox((x, y), name, self._small, "mm")
            if not any(left < r and lf < right and top < b and t < bottom for lf, t, r, b in taken):
                draw.text((x, y), name, INK, self._small, "mm", stroke_width=2, stroke_fill=PAPER)
                taken.append(box)
        draw.line(pixels(self._path), PATH, 3, "curve")
        arrow = [pose.turned(turn).advanced(reach_m).xy for turn, reach_m in ARROW]
        draw.polygon(pixels(arrow), MARK, PAPER)
        return panel

    def _named_places(self, labels: Array) -> Iterator[tuple[str, Array]]:
        """The middle of each label's largest patch, for the commonest label first."""
        counts = np.bincount(labels.ravel())[1:]
        for label in np.argsort(-counts)[: (counts >= MIN_NAMED_CELLS).sum()].tolist():
            mask = cv2.dilate((labels == label + 1).view(np.uint8), np.ones((3, 3), np.uint8))
            _, _, stats, centres = cv2.connectedComponentsWithStats(mask)
            yield self._labels[label], centres[1 + stats[1:, cv2.CC_STAT_AREA].argmax()]

    def _caption(self, draw: ImageDraw.ImageDraw, step: StepRecord) -> None:
        action = step.action.value.replace("_", " ") + (" (collided)" if step.collided else "")
        reading = "   |   whole instruction" if step.phrase is None else ""
        draw.text((16, PANEL + 12), step.mode.value.upper(), MODE_COLOURS[step.mode], self._font)
        draw.text((120, PANEL + 12), f"step {len(self._path)}: {action}{reading}", INK, self._font)
        draw.text(
            (SIZE[0] - 16, PANEL + 12), f"{self._label_source} labels", FADED, self._font, "ra"
        )
        current = next((n for n, line in enumerate(self._lines) if line[0] == step.phrase), 0)
        first = max(0, min(current - LINES // 2, len(self._lines) - LINES))
        for row, (number, line) in enumerate(self._lines[first : first + LINES]):
            y, marked = PANEL + 46 + row * LINE, step.phrase in (number, None)
            if marked:
                draw.rectangle((6, y, 10, y + LINE - 2), MARK)
            draw.text((16, y), line, MARK if marked else FADED, self._font)
