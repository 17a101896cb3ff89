import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.base
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.utils.validation import check_is_fitted

import dynemb


def test_the_command_gives_the_same_file(messages: pd.DataFrame, tmp_path: Path) -> None:
    messages.to_csv(tmp_path / "edges.csv", index=False)
    command = "dynemb fit edges.csv --every 1w --seed 7 --set epochs=3 -o command"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    dynemb.DyLFG(every="1w", seed=7, epochs=3).fit(messages).save(tmp_path / "python")
    assert (tmp_path / "python").read_bytes() == (tmp_path / "command").read_bytes()


def test_embed_picks_rows_by_name(model: dynemb.Model) -> None:
    vectors = model.embed()
    assert vectors.index.equals(model.nodes_)
    assert vectors.shape == (40, model.describe()["width"])
    assert_frame_equal(model.embed(["b3", "a1"]), vectors.loc[["b3", "a1"]])


def test_hindsight_covers_the_window(model: dynemb.Model) -> None:
    history = model.hindsight()
    assert history.index.unique("snapshot").tolist() == [0, 1, 2, 3, 4]
    assert history.loc[4].index.equals(model.nodes_)


def test_every_form_of_pairs(model: dynemb.Model, tmp_path: Path) -> None:
    pairs = pd.DataFrame({"source": ["a1", "a1"], "target": ["a2", "b2"]})
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    scores = model.score(pairs)
    assert 0 < scores[1] < 0.5 < scores[0] < 1
    assert_array_equal(model.score(tmp_path / "pairs.csv"), scores)
    assert_array_equal(model.score([("a1", "a2"), ("a1", "b2")]), scores)
    assert_array_equal(model.score("a1", ["a2", "b2"]), scores)
    assert model.score([], []).size == 0


def test_unknown_nodes(model: dynemb.Model) -> None:
    with pytest.raises(KeyError, match="nobody"):
        model.score("a1", "nobody")
    assert np.isnan(model.score("a1", ["a2", "nobody"], unknown="nan")).tolist() == [False, True]


def test_predict_ranks_by_score(model: dynemb.Model) -> None:
    others = model.nodes_.drop("a1")
    scores = pd.Series(model.score("a1", others), others).nlargest(3)
    links = model.predict("a1", top=3)
    assert links["target"].tolist() == scores.index.tolist()
    assert_allclose(links["score"], scores)
    assert set(model.predict("a1", among=["b1", "b2"])["target"]) == {"b1", "b2"}
    assert not set(model.predict("a1", only_new=True)["target"]) & set(scores.index)
    assert len(model.predict(top=7)) == 7
    assert model.predict([]).empty
    assert model.predict("a1", among=[]).empty


def test_batches_change_nothing(model: dynemb.Model, monkeypatch: pytest.MonkeyPatch) -> None:
    scores = model.score("a1", model.nodes_)
    monkeypatch.setattr("dynemb._queries._PAIRS_AT_ONCE", 16)
    reports = []
    model.progress = lambda _, done, total: reports.append((done, total))
    assert_array_equal(model.score("a1", model.nodes_), scores)
    assert reports == [(16, 40), (32, 40)]


def test_similar_nodes_are_teammates(model: dynemb.Model) -> None:
    table = model.similar("a5", top=2)
    assert table["node"].str[0].tolist() == ["a", "a"]
    assert table["similarity"].is_monotonic_decreasing


def test_update_drift_and_retry(model: dynemb.Model, last_week: pd.DataFrame) -> None:
    week = last_week.replace({"a5": "b5", "b5": "a5"})
    report = model.update(week, until="2024-02-12").drift()
    assert (model.rows_taken_, model.repeated_) == (len(week), False)
    assert set(report["node"][:2]) == {"a5", "b5"}
    assert set(report["snapshot"]) == {5}
    assert model.update(week).repeated_


def test_new_and_removed_nodes(model: dynemb.Model) -> None:
    before = model.nodes_
    model.update({"source": ["new"], "target": ["a1"], "time": ["2024-02-06"]}).remove("a0")
    assert model.nodes_.tolist() == [*before.drop("a0"), "new"]


def test_a_failed_update_changes_nothing(model: dynemb.Model) -> None:
    before = model.embed()
    with pytest.raises(dynemb.DataError, match='late="merge"'):
        model.update({"source": ["new"], "target": ["a1"], "time": ["2024-01-02"]})
    assert_frame_equal(model.embed(), before, check_exact=True)


def test_files_and_pickles(model: dynemb.Model, last_week: pd.DataFrame, tmp_path: Path) -> None:
    model.save(tmp_path / "model")
    twins = [dynemb.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))]
    expected = model.update(last_week).embed()
    for twin in twins:
        assert (type(twin), twin.every) == (type(model), "1w")
        assert_frame_equal(twin.update(last_week).embed(), expected, check_exact=True)


def test_a_wrong_file_is_refused(model: dynemb.Model, tmp_path: Path) -> None:
    path = tmp_path / "model"
    model.save(path)
    other = dynemb.RNNE if isinstance(model, dynemb.DyLFG) else dynemb.DyLFG
    with pytest.raises(dynemb.DataError, match=f"not {other.__name__}"):
        other.load(path)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(dynemb.DataError):
        dynemb.load(path)


def test_bipartite_sides_stay_apart() -> None:
    rows = [(user, (user + k) % 4, t) for t in range(3) for user in range(6) for k in range(2)]
    model = dynemb.DyLFG(columns="source,target,snapshot", bipartite=True, epochs=1).fit(rows)
    model.update([(1, 9, 3)])
    vectors = model.embed()
    assert (len(vectors.loc["source"]), len(vectors.loc["target"])) == (6, 5)
    assert set(model.predict(1)["target"]) == {0, 1, 2, 3, 9}
    assert set(model.similar(9, side="target")["side"]) == {"target"}
    with pytest.raises(dynemb.UnknownNodeError):
        model.score(9, 1)


@pytest.fixture
def shop() -> dynemb.Model:
    """The users 0 to 5 and the items 0 to 3."""
    rows = [(user, (user + k) % 4, t) for t in range(3) for user in range(6) for k in range(2)]
    return dynemb.Forecaster(columns="source,target,snapshot", bipartite=True).fit(rows)


def test_a_list_for_an_item_scores_the_same_again(shop: dynemb.Model) -> None:
    links = shop.predict(1, side="target")
    assert (set(links["side"]), len(links)) == ({"target"}, 6)
    assert_allclose(shop.score(links), links["score"], rtol=1e-5)
    assert_allclose(shop.score(links["target"], 1), links["score"], rtol=1e-5)


def test_an_item_s_next_events_score_the_same_again(shop: dynemb.Model) -> None:
    links = shop.predict_next(1, side="target")
    assert_allclose(shop.score_next(links), links["score"], rtol=1e-5)


def test_observing_refuses_what_only_an_update_can_do(shop: dynemb.Model) -> None:
    with pytest.raises(dynemb.OptionError, match="batch="):
        shop.observe(1, 2, 3, batch="monday")
    with pytest.raises(dynemb.OptionError, match="until="):
        shop.surprise([(1, 2, 3)], until=3)


def test_a_time_is_for_the_next_event_alone(shop: dynemb.Model) -> None:
    with pytest.raises(dynemb.OptionError, match="at="):
        shop.score(1, 2, at=9)
    with pytest.raises(dynemb.OptionError, match="until="):
        shop.predict(1, until=9)


def test_nodes_may_say_their_own_sides(shop: dynemb.Model) -> None:
    users, items = shop.predict(range(6), top=1), shop.predict(range(4), top=1, side="target")
    expected = sorted([*users["score"], *items["score"]])
    for nodes in (shop.nodes_, list(shop.nodes_), shop.drift()):
        assert_allclose(sorted(shop.predict(nodes, top=1)["score"]), expected, rtol=1e-5)


def test_a_name_that_only_a_target_has_needs_no_side() -> None:
    model = dynemb.Forecaster(bipartite=True).fit([(1, "tea"), (2, "jam"), (1, "jam")])
    assert model.predict("tea", among=[2])[["source", "target"]].values.tolist() == [["tea", 2]]


def test_a_forecaster_does_all_but_vectors(
    messages: pd.DataFrame, last_week: pd.DataFrame, tmp_path: Path
) -> None:
    dynemb.Forecaster(every="1w", until="2024-02-05").fit(messages).save(tmp_path / "model")
    model = dynemb.Forecaster.load(tmp_path / "model")
    model.update(last_week.replace({"a5": "b5", "b5": "a5"}), until="2024-02-12")
    assert set(model.drift()["node"][:2]) == {"a5", "b5"}
    near, far = model.score("a11", ["a12", "b12"])
    assert far < 0.5 < near
    assert "a12" not in set(model.remove("a12").predict("a11", top=99)["target"])
    for ask in (model.embed, model.hindsight, lambda: model.similar("a1")):
        with pytest.raises(dynemb.DataError, match="no vectors"):
            ask()


def test_scikit_learn_can_clone_it(model: dynemb.Model) -> None:
    check_is_fitted(model)
    clone = sklearn.base.clone(model)
    assert clone.get_params() == model.get_params()
    with pytest.raises(dynemb.NotFittedError):
        clone.embed()


def test_options_are_checked_at_once() -> None:
    with pytest.raises(dynemb.OptionError, match="did you mean 'epochs'"):
        dynemb.DyLFG(epoch=3)
    with pytest.raises(dynemb.OptionError, match="dropout"):
        dynemb.RNNE().set_params(dropout=2)
    assert repr(dynemb.DyLFG(dims=(16, 8, 8))) == "DyLFG(dims=(16, 8, 8))"


def test_backtest(messages: pd.DataFrame) -> None:
    report = dynemb.evaluate(messages, every="1w", epochs=2, last=2)
    assert report.index.unique("snapshot").tolist() == [3, 4]
    assert (report.groupby("method")["auc"].mean()[["dylfg", "edgebank"]] > 80).all()


def test_backtest_of_next_events_keeps_its_means(messages: pd.DataFrame) -> None:
    report = dynemb.evaluate(messages, every="1w", model="none", task="next")
    assert report.index.tolist() == [(-1, "none"), (-1, "recency"), (-1, "popular")]
    assert report["mrr"].between(1, 100).all()


def test_labels_from_a_series_and_a_file(messages: pd.DataFrame, tmp_path: Path) -> None:
    teams = pd.Series({name: name[0] for name in messages["source"]}, name="label")
    teams.rename_axis("node").to_csv(tmp_path / "teams.csv")
    network = messages[["source", "target"]]
    options = {"task": "classify", "series": 2, "epochs": 2}
    expected = dynemb.RNNE().evaluate(network, labels=tmp_path / "teams.csv", **options)
    assert not expected.empty
    assert_frame_equal(dynemb.RNNE().evaluate(network, labels=teams, **options), expected)
