import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import dynemb


@pytest.fixture
def ax() -> Axes:
    return Figure().subplots()


def legend_once_drawn(ax: Axes) -> list[str]:
    ax.figure.savefig(io.BytesIO())
    return [text.get_text().strip() for text in ax.get_legend().get_texts()]


def test_forecast_draws_any_name(ax: Axes) -> None:
    links = pd.DataFrame({"source": ["$a_", 1], "target": ["^$", 2], "score": [0.5, 0.25]})
    dynemb.plot.forecast(links, ax=ax).figure.savefig(io.BytesIO())
    assert [bar.get_width() for bar in ax.patches] == [0.5, 0.25]


def test_a_path_ends_on_the_map(model: dynemb.Model, ax: Axes) -> None:
    dynemb.plot.node_map(model, ["a1", "b1"], ax=ax)
    assert legend_once_drawn(ax) == ["a1", "b1"]
    points = ax.collections[0].get_offsets()
    assert len(points) == 40
    assert np.allclose(ax.lines[0].get_xydata(), points[model.nodes_.get_loc("a1")], atol=0.2)


def test_drift_follows_the_highest(model: dynemb.Model, last_week: pd.DataFrame, ax: Axes) -> None:
    week = last_week.replace({"a5": "b5", "b5": "a5"})
    dynemb.plot.drift([model.drift(), model.update(week, until="2024-02-12").drift()], 2, ax=ax)
    assert set(legend_once_drawn(ax)) == {
        "95% of nodes",
        "a5: replaced",
        "b5: replaced",
        "flagged",
        "threshold",
    }
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["2024-01-29", "2024-02-05"]
    assert ax.lines[-1].get_ydata() == pytest.approx([np.log10(400)] * 2)


def test_drift_keeps_the_sides_apart(messages: pd.DataFrame, ax: Axes) -> None:
    numbered = messages.assign(time=messages.index // 210)
    model = dynemb.Forecaster(every=1, bipartite=True, threads=1).fit(numbered)
    top = dynemb.plot.drift(model.drift(), ax=ax)
    assert [panel.get_title() for panel in ax.child_axes] == [
        "Drift of the sources",
        "Drift of the targets",
    ]
    assert "threshold" in legend_once_drawn(top)


def test_a_story_shows_the_evidence(messages: pd.DataFrame, ax: Axes) -> None:
    spam = pd.DataFrame({"source": "a1", "target": [f"b{i}" for i in range(20)]})
    rows = pd.concat([messages, spam.assign(time=pd.Timestamp("2024-02-06"))])
    model = dynemb.Forecaster(every="1w", until="2024-02-12", directed=True, threads=1).fit(rows)
    first = model.drift().iloc[0]
    assert list(first[["node", "reason", "measure", "seen", "role"]]) == [
        "a1",
        "fan_out",
        "new_partners",
        20,
        "sending",
    ]

    sent = rows[rows["source"] == "a1"].groupby(pd.Grouper(key="time", freq="W"))["target"]
    told = model.story("a1").query("role == 'sending'")
    assert told["partners"].tolist() == sent.nunique().tolist()
    assert told["weight"].tolist() == sent.size().tolist()

    sending = dynemb.plot.story(model, "a1", ax=ax)
    assert legend_once_drawn(sending) == ["flagged", "known", "new"]
    assert sending.texts[0].get_text().startswith("fan_out: new partners 20, expected")


def test_backtest_has_a_line_for_each_method(messages: pd.DataFrame, ax: Axes) -> None:
    report = dynemb.evaluate(messages, every="1w", epochs=1, last=2)
    dynemb.plot.backtest(report, "mrr", ax=ax)
    methods = [label.split(":")[0] for label in legend_once_drawn(ax)]
    assert methods == report.index.unique("method").tolist()
    assert ax.get_xticklabels()[-1].get_text() == "2024-01-29"
    assert list(ax.lines[0].get_ydata()) == report["mrr"].xs(methods[0], level="method").tolist()
