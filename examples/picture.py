"""Draws the README's picture from generated data: python examples/picture.py docs/picture.png"""

import sys

import numpy as np
import pandas as pd
from matplotlib import pyplot

import dynemb

# For 14 weeks, each of 300 accounts pays a few of its 12 neighbours. Then one pays 40 others.
random = np.random.default_rng(3)
payer = random.integers(0, 300, 40_000)
payee = (payer + random.geometric(0.25, payer.size)) % 300
day = random.integers(0, 98, payer.size)
payer, payee = np.append(payer, [17] * 40), np.append(payee, range(100, 140))
time = np.datetime64("2024-01-01") + np.append(day, [95] * 40)
payments = pd.DataFrame({"source": payer, "target": payee, "time": time})
payments[["source", "target"]] = "account " + payments[["source", "target"]].astype(str)

model = dynemb.Forecaster(every="1w", until="2024-04-08").fit(payments)
figure, (left, right) = pyplot.subplots(
    1, 2, figsize=(12, 4), width_ratios=(1, 2.6), layout="constrained"
)
dynemb.plot.forecast(model.predict("account 42", top=7), ax=left)
dynemb.plot.story(model, "account 17", ax=right)
figure.savefig(sys.argv[1], dpi=90)
