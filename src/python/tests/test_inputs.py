"""Every form of a network is read as the same network. Curvature lists the edges that were read."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from pandas.testing import assert_frame_equal

import dynemb


def edges_of(data: Any, **options: Any) -> set[tuple[frozenset[Any], int]]:
    table = dynemb.curvature(data, **options)
    return {(frozenset(row[:2]), row[2]) for row in table.itertuples(index=False)}


def vectors_of(data: Any, features: Any = None, **options: Any) -> pd.DataFrame:
    return dynemb.DyLFG(epochs=1, **options).fit(data, features=features).embed()


TABLES: dict[str, Callable[[pd.DataFrame], Any]] = {
    "pandas": lambda f: f,
    "objects": lambda f: f.astype(object),
    "python strings": lambda f: f.astype({"source": "string[python]"}),
    "arrow strings": lambda f: f.astype({"source": "string[pyarrow]"}),
    "arrow": lambda f: f.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda f: f.astype({"source": "category", "target": "category"}),
    "pieces": lambda f: pd.concat([f[700:], f[3:700], f[:3]]),
    "dates as text": lambda f: f.astype(str),
    "time zone": lambda f: f.assign(time=f["time"].dt.tz_localize("+09:00")),
    "milliseconds": lambda f: f.astype({"time": "datetime64[ms]"}),
    "periods": lambda f: f.assign(time=f["time"].dt.to_period("D")),
    "days": lambda f: f.assign(time=f["time"].dt.date),
    "synonyms": lambda f: f.set_axis(["From", "To", "Date"], axis=1).iloc[:, ::-1],
    "polars": pl.from_pandas,
    "polars days": lambda f: pl.from_pandas(f).cast({"time": pl.Date, "source": pl.Categorical}),
    "lazy": lambda f: pl.from_pandas(f).lazy(),
    "dict": lambda f: f.to_dict("list"),
    "records": lambda f: f.to_records(index=False),
    "batches": lambda f: [f[:100], f[100:]],
}


@pytest.mark.parametrize("form", TABLES)
def test_tables(form: str, messages: pd.DataFrame) -> None:
    weeks = (messages["time"] - messages["time"][0]).dt.days // 7
    expected = {
        (frozenset(p), w) for *p, w in zip(messages.source, messages.target, weeks, strict=True)
    }
    assert edges_of(TABLES[form](messages), every="1w") == expected


def test_a_file_and_its_frame_give_the_same_vectors(messages: pd.DataFrame, tmp_path: Path) -> None:
    path = tmp_path / "messages.csv.gz"
    messages.to_csv(path, index=False)
    expected = vectors_of(messages, every="7d")
    assert_frame_equal(vectors_of(path, every=timedelta(days=7)), expected, check_exact=True)


def test_matrices_graphs_and_arrays_agree() -> None:
    graphs = [nx.gnm_random_graph(12, 30, seed) for seed in range(3)]
    for graph in graphs:
        nx.set_edge_attributes(graph, {(u, v): 1 + u * v % 5 for u, v in graph.edges}, "weight")
    rows = [(u, v, t, w) for t, g in enumerate(graphs) for u, v, w in g.edges(data="weight")]
    matrices = [nx.to_scipy_sparse_array(graph) for graph in graphs]
    expected = vectors_of(rows, columns="source,target,snapshot,weight")
    for data in (graphs, matrices, list(map(scipy.sparse.triu, matrices))):
        assert_frame_equal(vectors_of(data), expected, check_exact=True)
    as_floats = vectors_of(np.array(rows, float), columns="source,target,snapshot,weight")
    assert_frame_equal(as_floats, expected, check_exact=True)


def test_isolated_nodes_are_kept() -> None:
    graph = nx.cycle_graph(5)
    graph.add_node(5)
    for data in (graph, nx.to_scipy_sparse_array(graph)):
        assert vectors_of(data).any(axis=1).to_dict() == {n: n != 5 for n in range(6)}


def test_known_curvatures() -> None:
    assert dynemb.curvature(nx.complete_graph(5))["curvature"].tolist() == pytest.approx(
        [0.75] * 10
    )
    assert dynemb.curvature(nx.cycle_graph(7))["curvature"].tolist() == pytest.approx([0] * 7)


@pytest.mark.parametrize(
    "names",
    [
        ["007", "7", "1e5", "NA", "#general", "Zoë", "tab\there", "line\nbreak"],
        ["1", "2", "3"],
        [-(2**63), 2**63 - 1, 0],
    ],
)
def test_names_come_back_as_they_were_given(names: list[Any]) -> None:
    frame = pd.DataFrame({"source": names, "target": names[1:] + names[:1]})
    assert set(vectors_of(frame).index) == set(names)


def test_features_from_a_frame_and_a_file(messages: pd.DataFrame, tmp_path: Path) -> None:
    nodes = pd.Index(messages["source"].unique(), name="node")
    features = pd.DataFrame({"x": np.arange(len(nodes)) / 8, "y": 1.0}, nodes)
    features.to_csv(tmp_path / "features.csv")
    expected = vectors_of(messages, tmp_path / "features.csv", every="1w")
    for form in (features, pl.from_pandas(features.reset_index())):
        assert_frame_equal(vectors_of(messages, form, every="1w"), expected, check_exact=True)
    assert not expected.equals(vectors_of(messages, every="1w"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), "index 1: the source is"),
        (pl.DataFrame({"source": ["a", "b"], "target": [None, "c"]}), "index 0: the target is"),
        (pd.DataFrame({"source": ["a\0b"], "target": ["c"]}), "NUL"),
        ({"source": ["a\0b"], "target": ["c"]}, "NUL"),
        ({"source": [1.5], "target": [2]}, "not an exact integer"),
        ({"source": [1, 2], "target": [2]}, "differ in length"),
        ({"source": [1], "target": [2], "weight": [-1]}, "weight"),
        ({"source": [1, 2], "target": [2, 3], "time": [0, 10**6]}, "snapshots="),
        ([(1, 2, 3)], "columns="),
        (scipy.sparse.eye_array(2, 3), "bipartite=True"),
        (pd.DataFrame({"source": [], "target": []}, dtype=str), "no (rows|edges)"),
    ],
)
def test_bad_data_is_named(data: Any, message: str) -> None:
    with pytest.raises(dynemb.DataError, match=message):
        dynemb.describe(data)


def test_a_missing_file_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(OSError, match="absent"):
        dynemb.describe(tmp_path / "absent")
