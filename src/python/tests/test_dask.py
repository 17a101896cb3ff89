from collections.abc import Iterator

import dask.dataframe
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import dynemb
import dynemb.dask


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as c,
    ):
        yield c


def test_curvature(client: Client, messages: pd.DataFrame) -> None:
    options = {"every": "3d", "idleness": 0.25}
    expected = dynemb.curvature(messages, **options)
    assert_frame_equal(dynemb.dask.curvature(client, messages, **options), expected)


def test_score(client: Client, model: dynemb.Model, messages: pd.DataFrame) -> None:
    pairs = dask.dataframe.from_pandas(messages, npartitions=3)
    assert_array_equal(dynemb.dask.score(client, model, pairs).compute(), model.score(messages))


def test_predict(client: Client, model: dynemb.Model) -> None:
    nodes = model.nodes_
    for options in ({}, {"among": list(nodes[:9]), "only_new": True}):
        spread = dynemb.dask.predict(client, model, nodes, 3, **options)
        assert_frame_equal(spread, model.predict(nodes, 3, **options))


def test_next_events(client: Client, model: dynemb.Model, messages: pd.DataFrame) -> None:
    pairs, nodes, at = (
        dask.dataframe.from_pandas(messages, npartitions=3),
        model.nodes_,
        "2024-02-07",
    )
    scores = dynemb.dask.score_next(client, model, pairs, at=at).compute()
    assert_array_equal(scores, model.score_next(messages, at=at))
    links = dynemb.dask.predict_next(client, model, nodes, 3, at=at)
    assert_frame_equal(links, model.predict_next(nodes, 3, at=at))


@pytest.mark.parametrize("last", [1, 3])
def test_evaluate(client: Client, messages: pd.DataFrame, last: int) -> None:
    options = {"every": "1w", "epochs": 2, "last": last}
    expected = dynemb.evaluate(messages, **options)
    assert_frame_equal(dynemb.dask.evaluate(client, messages, **options), expected)


def test_errors_reach_the_caller(client: Client, model: dynemb.Model) -> None:
    with pytest.raises(dynemb.UnknownNodeError, match="nobody"):
        dynemb.dask.predict(client, model, ["a1", "nobody"])
