"""Draw a floor's map from above, with +y up."""

import colorsys
import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.scene_map import OCCUPIED, UNKNOWN, SceneMap
from seqwalker.mapping.snapshot import Place
from seqwalker.mapping.zones import Zone

MIN_VIEW_M = 9.0
MIN_NAMED_CELLS = 10
ARROW = ((0, 0.4), (2.4, 0.3), (3.14, 0.08), (-2.4, 0.3))
"""The robot's outline, as bearings and distances."""

PAPER, INK, MUTED, ACCENT = (255, 255, 255), (24, 34, 48), (88, 100, 117), (31, 99, 214)
GROUND, WALL, MARK, ZONE = (233, 237, 242), (102, 116, 138), (116, 64, 201), (191, 31, 39)
"""The console's colours."""
ZONE_OPACITY, GRID = 50, (128, 128, 128, 90)
MOST_LINES = 25
SUBPIXEL_BITS = 4
LABEL_COLOURS = np.array(
    [np.multiply(colorsys.hsv_to_rgb(n * 0.618 % 1, 0.55, 0.85), 255) for n in range(256)], np.uint8
)


class MapView:
    """A top-down `image` of a floor's map, on which to draw names, places and the robot.

    It is square, covers all that is known and any points in `also`, and shows the map's keep-out
    zones, or `zones` in their place.
    """

    def __init__(
        self,
        scene_map: SceneMap,
        side: int,
        *,
        labelled: bool,
        also: Sequence[Point] = (),
        zones: Sequence[Zone] = (),
    ) -> None:
        self._map = scene_map
        known = np.argwhere(scene_map.occupancy)[:, ::-1]
        known = np.vstack([known, scene_map.cell_of(np.reshape(also, (-1, 2)))])
        low, high = known.min(axis=0), known.max(axis=0)
        scale = side / max(1.08 * (high - low).max(), MIN_VIEW_M / scene_map.cell_m)
        self._zoom = np.array([scale, -scale])
        self._shift = side / 2 - self._zoom * (low + high) / 2

        pixels = np.full((side, side, 3), GROUND, np.uint8)
        self._fill(pixels, scene_map.occupancy != UNKNOWN, PAPER)
        self._fill(pixels, scene_map.occupancy == OCCUPIED, WALL)
        for label in np.unique(scene_map.labels[scene_map.labels > 0]) if labelled else ():
            self._fill(pixels, scene_map.labels == label, LABEL_COLOURS[label].tolist())
        self.image = Image.fromarray(pixels)
        self._draw = ImageDraw.Draw(self.image, "RGBA")
        self._font = ImageFont.load_default(side // 44)
        self._written: list[tuple[float, float, float, float]] = []
        for zone in (zones := zones or scene_map.zones):
            self._draw.polygon(self._pixels(zone.corners), (*ZONE, ZONE_OPACITY), ZONE, 2)
        for zone in zones:
            self._write(f"keep out: {zone.name}", zone.middle, ZONE)

    def draw_grid(self) -> None:
        """Lines at whole metres, with their x and y, to read a polygon's corners by."""
        side, scale = self.image.width, self._zoom[0] / self._map.cell_m
        left, top = self._pixels([(0, 0)])
        step_m = math.ceil(side / scale / MOST_LINES)
        for axis, start, way in (0, left, 1), (1, top, -1):
            for at in np.arange(start % (step_m * scale), side, step_m * scale).tolist():
                ends = [(at, 0), (at, side)] if axis == 0 else [(0, at), (side, at)]
                self._draw.line(ends, GRID)
                text, anchor = str(round(way * (at - start) / scale)), ("mt", "lm")[axis]
                self._draw.text(ends[0], text, INK, self._font, anchor)

    def write_names(self, labels: Sequence[str]) -> None:
        """Write place names and labels. Users' own come first, where there is no room for all."""
        for name, (x, y, _) in self._map.names.items():
            self._write(name, (x, y), MARK)
        for label, point in self._label_centres() if labels else ():
            self._write(labels[label], point, INK)

    def draw_robot(self, path: Sequence[Point], pose: Pose) -> None:
        self._draw.line(self._pixels(path), (*ACCENT, 170), 3, "curve")
        arrow = [pose.turned(turn).advanced(reach_m).xy for turn, reach_m in ARROW]
        self._draw.polygon(self._pixels(arrow), ACCENT, PAPER)

    def mark_places(self, title: str, places: Sequence[Place]) -> None:
        for number, place in enumerate(places, 1):
            for point in place.points:
                self._draw.circle(self._pixels([point[:2]]), 0.8 * self._zoom[0], MARK)
            self._write(str(number), (place.xy[0], place.xy[1] + 0.5), MARK)
        self._draw.text((12, 10), title, INK, self._font, stroke_width=2, stroke_fill=PAPER)

    def _fill(self, pixels: Array, cells: Array, colour: Sequence[int]) -> None:
        """By their outlines, with a pen one cell wide, so that edges are smooth at any size."""
        contours, _ = cv2.findContours(cells.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        fine = [(one * self._zoom + self._shift) * 2**SUBPIXEL_BITS for one in contours]
        outlines = [np.vstack([one, one[:1]]).astype(np.int32) for one in fine]
        pen = max(1, round(self._zoom[0]))
        cv2.fillPoly(pixels, outlines, colour, cv2.LINE_AA, SUBPIXEL_BITS)
        cv2.polylines(pixels, outlines, False, colour, pen, cv2.LINE_AA, SUBPIXEL_BITS)

    def _pixels(self, points: Sequence[Point]) -> list[float]:
        cells = np.array(points) / self._map.cell_m - self._map.first_cell
        return list((cells * self._zoom + self._shift).ravel())

    def _write(self, text: str, point: Point, colour: tuple[int, int, int]) -> None:
        """Write text at a point of the map, unless it would cover other text."""
        x, y = self._pixels([point])
        half = self._font.getlength(text) / 2 + 3
        x = min(max(x, half), self.image.width - half)
        box = left, top, right, bottom = self._draw.textbbox((x, y), text, self._font, "mm")
        if any(left < r and lf < right and top < b and t < bottom for lf, t, r, b in self._written):
            return
        self._draw.text((x, y), text, colour, self._font, "mm", stroke_width=2, stroke_fill=PAPER)
        self._written.append(box)

    def _label_centres(self) -> Iterator[tuple[int, Point]]:
        """The middle of each label's largest patch, for the commonest label first."""
        labels = self._map.labels
        counts = np.bincount(labels.ravel())[1:]
        for label in np.argsort(-counts)[: (counts >= MIN_NAMED_CELLS).sum()].tolist():
            mask = cv2.dilate((labels == label + 1).view(np.uint8), np.ones((3, 3), np.uint8))
            _, _, stats, centres = cv2.connectedComponentsWithStats(mask)
            cell = centres[1 + stats[1:, cv2.CC_STAT_AREA].argmax()]
            x, y = (cell + self._map.first_cell) * self._map.cell_m
            yield label, (x, y)
