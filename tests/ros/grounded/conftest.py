import pytest
from graph_calls import as_start, reset

from scenes import facing_the_sofa


@pytest.fixture(scope="package")
def graph(start_graph, tmp_path_factory):
    arguments = {"labels": "", "map": str(tmp_path_factory.mktemp("empty_map"))}
    parameters = {"robot.radius_m": 0.2, "save_period_s": 0.0}  # The saved map must stay empty.
    with start_graph(arguments, parameters) as (client, processes):
        client.wait_until_ready()
        client.save_map()
        yield client, processes


@pytest.fixture
def client(graph):
    """The robot faces the sofa, and its map is empty."""
    client, processes = graph
    reset(client, "house:0", as_start(facing_the_sofa()[0]))
    client.load_map()
    yield client
    client.cancel()
    assert all(process.poll() is None for process in processes.values())
