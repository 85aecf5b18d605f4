"""Keep-out zones through the real graph: its services, its topics, driving, and a restart."""

import pytest
from graph_calls import as_start, latest, reset
from nav_msgs.msg import OccupancyGrid
from seqwalker_interfaces import msg

from scenes import facing_the_sofa
from seqwalker.actions import Status
from seqwalker.errors import InputError
from seqwalker.mapping.zones import Zone
from seqwalker_ros.typed import from_msg

pytestmark = pytest.mark.slow

START = facing_the_sofa()[0]
CORNERS = START.place([(0.8, -0.4), (1.2, -0.4), (1.2, 0.4), (0.8, 0.4)]).tolist()


def masked(client, point):
    grid = latest(client, OccupancyGrid, "keepout_filter_mask")
    info, corner = grid.info, grid.info.origin.position
    column, row = (
        int((at - low) // info.resolution)
        for at, low in zip(point, (corner.x, corner.y), strict=True)
    )
    return grid.data[row * info.width + column]


def test_a_zone_is_published_kept_out_of_and_there_after_a_restart(start_graph, light, tmp_path):
    arguments = {"labels": "predicted", "map": str(tmp_path / "home")}
    middle = START.advanced(1).xy
    with start_graph(arguments, light) as (client, processes):
        client.wait_until_ready()
        assert not latest(client, msg.Zones, "zones").zones
        with pytest.raises(InputError, match="3 to 256 corners"):
            client.add_zone("line", CORNERS[:2])
        client.add_zone("The Play Mat", CORNERS)
        (zone,) = client.zones()
        assert zone == Zone("play mat", tuple(map(tuple, CORNERS)))
        assert [from_msg(Zone, one) for one in latest(client, msg.Zones, "zones").zones] == [zone]
        assert masked(client, middle) == 100
        processes["mapping"].kill()  # With no chance to save as it ends.

    with start_graph(arguments, light) as (client, _):
        client.wait_until_ready()
        assert client.zones() == [zone]
        reset(client, "house:0", as_start(START))
        client.send("Go forward 1.25 metres.")
        outcome = client.wait((steps := []).append)
        assert outcome.status is Status.BLOCKED and 'zone "play mat"' in outcome.message
        assert len(steps) > 1 and min(zone.gaps_m(step.pose[:2]) for step in steps) > 0.18
        assert (masked(client, middle), masked(client, START.xy)) == (100, 0)
        client.remove_zone("play mat")
        assert not client.zones() and masked(client, middle) == 0
        client.send("Go forward 0.5 metres.")
        assert client.wait().status is Status.SUCCEEDED
