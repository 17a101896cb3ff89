"""As feature.c, through the Python package. Tables are data frames, read before the clock starts.

python feature.py NAME [OPTION=VALUE...]
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import dynemb


def prepare(name: str, options: dict[str, Any]) -> Callable[[], object]:
    """The work to be timed."""
    if name == "load":
        return partial(dynemb.load, "model")
    if name == "fit":
        kind = {"dylfg": dynemb.DyLFG, "rnne": dynemb.RNNE, "none": dynemb.Forecaster}
        return partial(kind[options.pop("model")](**options).fit, pd.read_csv("past.csv"))
    if name in ("info", "curvature"):
        ask = dynemb.describe if name == "info" else dynemb.curvature
        return partial(ask, pd.read_csv("past.csv"), **options)

    model = dynemb.load("model").set_params(threads=options.pop("threads"))
    rows = pd.read_csv("next.csv")
    some, everyone = (Path(file).read_text().split() for file in ("some.txt", "all.txt"))
    features: dict[str, Callable[[], object]] = {
        "save": lambda: model.save("output"),
        "update": lambda: model.update(rows, **options),
        "observe": lambda: model.observe(rows),
        "surprise": lambda: model.surprise(rows, observe=True),
        "remove": lambda: model.remove(some),
        "embed": model.embed,
        "similar": lambda: [model.similar(node) for node in some],
        "score": lambda: model.score(rows, **options),
        "score_next": lambda: model.score_next(rows, **options),
        "predict": lambda: [model.predict(node) for node in some],
        "predict_all": lambda: model.predict(everyone),
        "predict_network": model.predict,
        "predict_next": lambda: [model.predict_next(node) for node in some],
        "why": lambda: model.predict(some, why=True),
        "drift": model.drift,
    }
    return features[name]


def read_clocks() -> tuple[float, float]:
    """features.py counts the instructions between the two calls of getrusage."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return time.monotonic(), usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    work = prepare(sys.argv[1], dict(setting.split("=", 1) for setting in sys.argv[2:]))
    start = read_clocks()
    work()
    end = read_clocks()
    print(end[0] - start[0], end[1] - start[1])
