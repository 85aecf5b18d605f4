from contextlib import contextmanager

import pytest

from scenes import ROOM, write_glb

from .bench import SMALL, START, Bench


@pytest.fixture(scope="package")
def start(start_graph, tmp_path_factory):
    """A context manager: a robot with a small camera, at the west end of an empty room."""
    scene = write_glb(tmp_path_factory.mktemp("room") / "room.glb", ROOM)

    @contextmanager
    def started(**arguments):
        arguments |= {"mode": "velocity", "labels": "predicted", "scene": scene, "start": START}
        with start_graph(arguments, SMALL) as (client, processes):
            client.wait_until_ready()
            bench = Bench(client, processes)
            bench.scene = scene
            yield bench

    return started
