"""No container is misread: each is read as the network that it holds, or refused with advice."""

import io
from collections import Counter, namedtuple
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from pandas.testing import assert_frame_equal

import dynemb

RING = np.array([[0, 1, 2, 3, 4], [1, 2, 3, 4, 0]])
ROWS = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)]
FRAME = pd.DataFrame(ROWS, columns=["source", "target"])
Link = namedtuple("Link", ["target", "source"])


def counts(data: Any, **options: Any) -> tuple[int, int, int]:
    facts = dynemb.describe(data, **options)
    return facts["nodes"], facts["edges"], facts["snapshots"]


RINGS: dict[str, Callable[[], Any]] = {
    "lists": lambda: list(map(list, ROWS)),
    "set": lambda: set(ROWS),
    "zip": lambda: zip(*RING, strict=True),
    "tuple of rows": lambda: tuple(ROWS),
    "tuple of arrays": lambda: tuple(RING),
    "tuple of lists": lambda: tuple(RING.tolist()),
    "tuple of series": lambda: (FRAME["source"], FRAME["target"]),
    "records": lambda: FRAME.to_dict("records"),
    "named tuples": lambda: [Link(target, source) for source, target in ROWS],
    "index": lambda: FRAME.assign(weight=1).set_index(["source", "target"]),
    "nothing masked": lambda: np.ma.masked_less(RING.T, 0),
    "edge view": lambda: nx.cycle_graph(5).edges,
    "edge view with keys": lambda: nx.MultiGraph(nx.cycle_graph(5)).edges,
    "mixed types": lambda: [(0, "1"), (1.0, b"2"), ("2", 3), (np.int8(3), 4.0), (4, 0)],
}


@pytest.mark.parametrize("form", RINGS)
def test_forms_of_a_ring(form: str) -> None:
    table = dynemb.curvature(RINGS[form]())
    edges = {frozenset(map(int, row[:2])) for row in table.itertuples(index=False)}
    assert (edges, set(table["snapshot"])) == (set(map(frozenset, ROWS)), {0})


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (RING, "transpose"),
        (RING.tolist(), "transpose"),
        (list(RING), "columns in a tuple"),
        (nx.to_numpy_array(nx.cycle_graph(4)), "scipy.sparse"),
        (pd.DataFrame([[0, 5], [5, 0]], ["a", "b"], ["a", "b"]), "adjacency"),
        (pd.crosstab(FRAME["source"], (FRAME["target"] > 2).map(str)), "adjacency"),
        (scipy.sparse.csr_array([[0, 1j], [0, 0]]), "cannot be a complex"),
        (np.eye(2, dtype=bool), "scipy.sparse"),
        (np.zeros((3, 4, 2)), "for several snapshots a list"),
        (np.ma.masked_equal(RING.T, 3), "index 2.* target"),
        (FRAME.groupby(np.arange(5) // 3), "groupby"),
        (FRAME.assign(a=1, b=2).groupby(["a", "b"]), "groupby"),
        ({2019: nx.path_graph(4), 2020: nx.cycle_graph(4)}, "a list of them"),
        ({"a": ["b", "c"], "b": ["c", "d"]}, "lists of neighbours"),
        ({0: [1, 2], 1: [2, 3]}, "lists of neighbours"),
        (Counter(ROWS[:2]), "look like nodes"),
        (FRAME.to_dict(), "not a column"),
        (FRAME.value_counts(), "reset_index"),
        (nx.cycle_graph(5).degree, "DegreeView"),
        (nx.cycle_graph(5).edges(data=True), "the graph itself"),
        (list(nx.grid_2d_graph(2, 2).edges), "tuples within a tuple"),
        ([("a", "b"), "cd"], "not a str"),
        ([(1, 2), (2, 3, 4)], "differ in length"),
        ([(1, [2, 3]), (2, [3])], "cannot be a list"),
        ([(object(), 1)], "cannot be a object"),
        ({"source": [True], "target": [False]}, "booleans"),
        ({"source": np.float32([2**24]), "target": [1]}, "keep apart"),
        (io.StringIO("a,b\n"), "its path"),
    ],
)
def test_what_is_not_understood_is_refused(data: Any, advice: str) -> None:
    with pytest.raises(dynemb.DataError, match=advice):
        dynemb.describe(data)


def test_columns_settle_an_array_of_two_rows() -> None:
    assert counts(RING, columns="source,target") == (5, 5, 1)
    assert counts(RING, columns="source,target,_,_,_") == (3, 2, 1)
    assert counts([(1, 2, 7), (2, 3, 8)], columns="source,target") == (3, 2, 1)
    three = ([0, 1, 2, 3], [1, 2, 3, 0], [1, 2, 3, 4])
    assert counts(three, columns="source,target,time", snapshots=2) == (4, 4, 2)
    with pytest.raises(dynemb.DataError, match="transpose"):
        dynemb.describe(RING[:, :3], columns="source,target")
    with pytest.raises(dynemb.DataError, match="adjacency"):
        dynemb.describe(nx.to_numpy_array(nx.cycle_graph(9)), columns="source,target")


def test_a_fitted_model_never_guesses_that_rows_are_columns() -> None:
    """A small batch of wide rows has the same shape."""
    model = dynemb.Forecaster(columns="source,target").fit(RING)
    for call in (model.update, model.score):
        with pytest.raises(dynemb.DataError, match="transpose"):
            call(RING)


def test_a_list_of_edge_lists_is_a_list_of_snapshots() -> None:
    assert counts([ROWS[:2], ROWS[2:4]]) == (5, 4, 2)
    assert counts([tuple(RING), nx.path_graph(3).edges]) == (5, 7, 2)


def test_dates_in_the_index_are_times(messages: pd.DataFrame) -> None:
    indexed = messages.set_index("time")
    for frame in (indexed, indexed.rename_axis(None)):
        assert counts(frame, every="1w") == counts(messages, every="1w")


def test_a_graph_has_the_attributes_that_are_asked_for() -> None:
    graph = nx.MultiGraph()
    for day, (source, target, count) in enumerate([("a", "b", 0), ("b", "c", 5), ("a", "c", 5)]):
        graph.add_edge(source, target, time=1700000000 + 86400 * day, count=count)
    graph.add_node("loner")
    assert counts(graph) == (4, 3, 1)
    assert counts(graph, weight="count") == (4, 2, 1)
    assert counts(graph, every="1d") == counts(graph, time="time", every="1d") == (4, 3, 3)
    with pytest.raises(dynemb.DataError, match="nosuch"):
        dynemb.describe(graph, weight="nosuch")
    model = dynemb.Forecaster(weight="count").fit(graph)
    assert model.update(graph, snapshot=1).describe()["edges"] == 4
    assert counts(nx.grid_2d_graph(2, 2)) == (4, 4, 1)


def test_a_bipartite_matrix_keeps_its_empty_rows_and_columns() -> None:
    matrix = scipy.sparse.csr_array([[1, 1, 0, 0], [0, 0, 0, 0], [0, 1, 0, 1]])
    assert counts(matrix, bipartite=True) == (7, 4, 1)


def test_direction_needs_a_container_that_has_it() -> None:
    with pytest.raises(dynemb.DataError, match="must be directed"):
        dynemb.describe(nx.path_graph(3), directed=True)
    both_ways = nx.to_scipy_sparse_array(nx.path_graph(3))
    assert dynemb.describe(both_ways, directed=True)["rows"] == 4


@pytest.mark.parametrize(
    ("length", "text"),
    [
        (timedelta(weeks=1), "1w"),
        (pd.Timedelta("1D"), "1d"),
        (np.timedelta64(36, "h"), "36h"),
        (np.timedelta64(1, "M"), "1mo"),
    ],
)
def test_a_duration_cuts_as_its_text_does(length: Any, text: str, messages: pd.DataFrame) -> None:
    midweek = messages[100:]
    assert dynemb.describe(midweek, every=length) == dynemb.describe(midweek, every=text)


def test_months_follow_the_zone_of_the_rows() -> None:
    starts = pd.date_range("2024-01-01", periods=6, freq="MS", tz="Europe/London")
    frame = pd.DataFrame({"source": range(6), "target": range(1, 7), "time": starts})
    assert dynemb.curvature(frame, every="1mo")["snapshot"].tolist() == list(range(6))


@pytest.mark.parametrize("dtype", [object, float, "Int64", "string[pyarrow]", "category"])
def test_missing_ends_can_be_skipped_and_are_counted(dtype: Any) -> None:
    frame = FRAME.assign(target=pd.Series([1, None, 3, 4, 0], dtype="Int64").astype(dtype))
    with pytest.raises(dynemb.DataError, match='missing="skip"'):
        dynemb.describe(frame)
    with pytest.warns(UserWarning, match="skipped.* 1"):
        assert counts(frame, missing="skip") == (5, 4, 1)


def test_names_that_look_alike_are_pointed_out() -> None:
    with pytest.warns(UserWarning, match="look alike"):
        assert counts([("Ann", "bo"), ("ann", "bo")]) == (3, 2, 1)


@pytest.mark.parametrize("bipartite", [False, True])
def test_names_that_are_not_utf8_come_back(bipartite: bool, tmp_path: Path) -> None:
    rows = "".join(f"José,bo,{t}\nbo,cy,{t}\ncy,José,{t}\n" for t in range(2))
    (tmp_path / "edges").write_bytes(f"source,target,snapshot\n{rows}".encode("cp1252"))
    model, name = dynemb.RNNE(epochs=0, bipartite=bipartite).fit(tmp_path / "edges"), "Jos\udce9"
    for index in (model.nodes_, model.embed().index, model.hindsight().index):
        assert name in index.get_level_values("node")
    links = model.predict("bo")
    for column in (links["target"], model.drift()["node"], model.similar("bo")["node"]):
        assert name in set(column)
    assert name in set(dynemb.curvature(tmp_path / "edges")["target"])
    assert len(model.score(links)) == len(links)


def test_features_are_found_and_matched_as_in_a_file(tmp_path: Path) -> None:
    edges = [(101, 1), (1, 2), (2, 101)]
    features = pd.DataFrame({"node_id": [101, 2, 1], "age": [30, 40, 50], "pay": [7, 1, 2]})
    features.to_csv(tmp_path / "features.csv", index=False)

    def vectors(first: Any, second: Any) -> pd.DataFrame:
        model = dynemb.RNNE(epochs=2).fit(edges, features=first)
        return model.update([(1, 2), (2, 101)], features=second).embed()

    expected = vectors(tmp_path / "features.csv", tmp_path / "features.csv")
    reordered = features.set_index("node_id")[["pay", "age"]]
    assert_frame_equal(vectors(features, reordered), expected, check_exact=True)


def test_a_loaded_model_reads_as_its_fit_did(tmp_path: Path) -> None:
    sales = pd.DataFrame({"what": ["tea", "jam"], "who": ["ann", "bo"], "paid": [1, 2]})
    dynemb.Forecaster(bipartite=True, source="who", target="what", weight="paid").fit(sales).save(
        tmp_path / "model"
    )
    model = dynemb.load(tmp_path / "model").update(sales.assign(paid=[0, 3]).iloc[:, ::-1])
    assert (len(model.nodes_), model.describe()["edges"]) == (4, 3)
    assert model.score(sales).tolist() == model.score(sales["who"], sales["what"]).tolist()
    renamed = sales.assign(paid=5).rename(columns={"who": "buyer"})
    assert model.set_params(source="buyer").update(renamed).describe()["edges"] == 5
