"""Keep-out zones as polygons: their checks, the saved map, Nav2's mask and the commands."""

import math

import numpy as np
import pytest
import yaml
from PIL import Image

from seqwalker.cli import maps, zones
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Pose
from seqwalker.mapping.map_file import FILE_NAME, load_map, save_map
from seqwalker.mapping.nav2 import keepout_mask
from seqwalker.mapping.scene_map import FREE, HomeMap
from seqwalker.mapping.zones import MARGIN_M, MAX_ZONES, Zone
from seqwalker.visualization.map_view import MapView

CONFIG = load_config()
ELL = [(-2, -1), (1, -1), (1, 0), (-1, 0), (-1, 2), (-2, 2)]
INSIDE, OUTSIDE = [(-1.5, 1.5), (0.9, -0.9), (-1.98, 0)], [(0, 1), (1.2, -0.5), (-1.5, -1.2)]


@pytest.fixture
def home():
    home = HomeMap.empty(CONFIG.map.cell_m)
    floor = home.stand_at(0)
    window = floor.window((0, 0), 4)
    floor.occupancy[window] = FREE
    return home


@pytest.fixture
def folder(home, tmp_path):
    save_map(home, tmp_path / "map", CONFIG, "home", "map")
    return tmp_path / "map"


@pytest.mark.parametrize("corners", [ELL, ELL[::-1], [*ELL, ELL[0]]])
def test_a_concave_polygon_is_fenced_whichever_way_round_it_is_given(corners):
    zone = Zone.checked("  The  NURSERY ", corners, 0.0)
    assert (zone.name, zone.area_m2) == ("nursery", 5)
    assert all(map(zone.holds, INSIDE)) and not any(map(zone.holds, OUTSIDE))
    assert zone.gaps_m(zone.fence) == pytest.approx(MARGIN_M)
    gaps_m = np.linalg.norm(zone.fence - np.array(corners)[:, None], axis=2).min(axis=1)
    assert gaps_m.max() < 2 * MARGIN_M


@pytest.mark.parametrize(
    ("name", "corners", "problem"),
    [
        (" ", ELL, "name"),
        ("x" * 81, ELL, "name"),
        ("red\x1b[31m", ELL, "name"),
        ("line", ELL[:2], "3 to 256 corners"),
        ("many", [(math.cos(n / 50), math.sin(n / 50)) for n in range(300)], "3 to 256 corners"),
        ("flat", [(0, 0), (1, 1), (2, 2)], "enclose"),
        ("bow", [(0, 0), (2, 1), (2, 0), (0, 2)], "cross"),
        ("nan", [(0, 0), (1, 0), (math.nan, 1)], "numbers"),
        ("pixels", [(0, 0), (640, 0), (640, 480)], "perimeter"),
        ("The nursery", ELL, "another zone"),
    ],
)
def test_what_is_no_zone_is_refused_and_changes_nothing(home, name, corners, problem):
    first = home.add_zone("nursery", ELL)
    with pytest.raises(InputError, match=problem):
        home.add_zone(name, corners)
    assert home.zones == (first,)


def test_zones_are_limited_in_number_and_belong_to_a_floor(home):
    upstairs = home.stand_at(2.7)
    home.add_zone("below", ELL, height_m=0.1)
    assert not upstairs.zones and home.floors[0].zones
    with pytest.raises(InputError, match="no floor at z=9"):
        home.add_zone("attic", ELL, height_m=9)
    for number in range(1, MAX_ZONES):
        home.add_zone(str(number), ELL)
    with pytest.raises(InputError, match="limit"):
        home.add_zone("one more", ELL)


def test_the_commands_add_list_draw_and_remove(folder, tmp_path, capsys):
    zones.avoid("Café corner", ["-2,-1", "1,0.5"], folder)
    zones.zones(folder, picture=tmp_path / "floor.png")
    corners = "-2.00,-1.00 1.00,-1.00 1.00,0.50 -2.00,0.50"
    assert f"café corner: z=0.00 corners {corners}" in capsys.readouterr().out
    assert Image.open(tmp_path / "floor.png").size == (900, 900)
    saved = (folder / FILE_NAME).read_bytes()
    with pytest.raises(InputError, match="the map has: café corner"):
        zones.allow("nursery", folder)
    with pytest.raises(InputError, match="'1;2' is not two numbers"):
        zones.avoid("other", ["0,0", "1;2"], folder)
    assert (folder / FILE_NAME).read_bytes() == saved
    zones.allow("the café corner", folder)
    assert not load_map(folder, CONFIG).zones


def as_nav2_reads(path, points):
    """Each point's value by the map server's rule for `trinary`."""
    about = yaml.safe_load(path.read_bytes())
    darkness = 1 - np.array(Image.open(path.with_name(about["image"])))[::-1] / 255
    columns, rows = (np.subtract(points, about["origin"][:2]) // about["resolution"]).astype(int).T
    dark = darkness[rows, columns]
    return np.select([dark > about["occupied_thresh"], dark < about["free_thresh"]], [100, 0], -1)


def test_the_export_has_a_mask_on_the_maps_grid_and_blanks_it_with_the_zone(folder, tmp_path):
    zones.avoid("nursery", [f"{x},{y}" for x, y in ELL], folder)
    maps.export(folder, out := tmp_path / "nav2" / "home.yaml")
    mask = out.with_name("home_keepout.yaml")
    assert as_nav2_reads(mask, INSIDE + OUTSIDE).tolist() == [100] * 3 + [0] * 3
    assert not as_nav2_reads(out, INSIDE).any()
    assert mask.read_text().replace("_keepout", "") == out.read_text()
    zones.allow("nursery", folder)
    maps.export(folder, out)
    assert not as_nav2_reads(mask, INSIDE).any()


@pytest.mark.parametrize("origin", [ORIGIN, Pose(3, -2, 2.0)])
@pytest.mark.parametrize("is_mapped", [True, False])
def test_the_live_mask_lies_in_the_frame_that_tf_has(home, origin, is_mapped):
    home = home if is_mapped else HomeMap.empty(0.1)
    home.add_zone("nursery", ELL)
    mask, first = keepout_mask(home.here, home.zones, origin)
    cells = np.rint((origin.inverse().place(np.array([*INSIDE, (0, 1)])) - first) / 0.1).astype(int)
    assert mask[cells[:, 1], cells[:, 0]].tolist() == [True, True, True, False]
    assert 5 <= mask.sum() * 0.01 < 6


def test_the_maps_picture_shows_a_zone(home):
    plain = np.array(MapView(home.here, 400, labelled=False).image)
    home.add_zone("nursery", ELL)
    changed = (np.array(MapView(home.here, 400, labelled=False).image) != plain).any(axis=2)
    pixels_a_metre = 400 / 9
    x, y = (200 + pixels_a_metre * np.array([(-1.5, -1.5), (2, 2)])).astype(int).T
    assert changed[y, x].tolist() == [True, False]
