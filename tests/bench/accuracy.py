"""Measures on one data set each, in percent and by method, with libdynemb's first."""

from pathlib import Path

import numpy as np
import pandas as pd
import peers
from peers import Array, Graph
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import dynemb

OURS = "libdynemb"
JUDGED_PERIODS, TOP = 3, 10
MOST_LINKS, RIVALS = 1000, 100


def means(trials: list[dict[str, float]]) -> dict[str, float]:
    return {method: float(np.mean([trial[method] for trial in trials])) for method in trials[0]}


def vector_table(model: dynemb.Model, size: int) -> Array:
    """A row for each integer id below `size`."""
    vectors = model.embed()
    return vectors.set_axis(vectors.index.astype(int)).reindex(range(size), fill_value=0).to_numpy()


def draw_contests(future: Graph, known: Array) -> tuple[Array, Array]:
    """Sources, and for each a true partner followed by known nodes that it does not link to."""
    random = np.random.default_rng(0)
    links = np.column_stack(future.nonzero())
    sources, candidates = [], []
    for source, partner in random.permutation(links[known[links].all(axis=1)])[:MOST_LINKS]:
        is_rival = known & (future[[source]].toarray()[0] == 0)
        is_rival[source] = False
        if is_rival.any():
            sources.append(source)
            candidates.append([partner, *random.choice(np.flatnonzero(is_rival), RIVALS)])
    return np.array(sources), np.array(candidates)


def dot_product_mrr(vectors: Array, sources: Array, candidates: Array) -> float:
    scores = (vectors[sources, None] * vectors[candidates]).sum(axis=2)
    leads = np.sign(scores[:, 1:] - scores[:, :1])  # a tie costs half a place
    return float(100 * np.mean(1 / (1 + (leads + 1).sum(axis=1) / 2)))


def vectors(path: Path) -> dict[str, float]:
    """MRR by dot product of each of the last snapshots' links, from the earlier snapshots."""
    rows = pd.read_csv(path, sep="\t").query("source != target")
    names, ends = np.unique(rows[["source", "target"]], return_inverse=True)
    rows[["source", "target"]] = ends.reshape(-1, 2)  # an unused id would be a node to the peers
    size, trials = len(names), []
    for number in np.unique(rows.snapshot)[-JUDGED_PERIODS:]:
        past, future = rows[rows.snapshot < number], rows[rows.snapshot == number]
        ages = number - 1 - past.snapshot
        graph = peers.undirected(past.source, past.target, size, peers.FADING**ages)
        activity = peers.undirected(past.source, past.target, size, peers.QUICK_FADING**ages).sum(1)
        pairs = zip(past.source, past.target, strict=True)
        tables = {
            OURS: vector_table(dynemb.DyLFG(progress=False).fit(past), size),
            "spectral vectors": peers.with_activity(peers.spectral(graph), activity),
            "pycleora": peers.with_activity(peers.cleora(pairs, size), activity),
        }
        links = peers.undirected(future.source, future.target, size)
        contests = draw_contests(links, graph.sum(axis=1) > 0)
        trials.append({name: dot_product_mrr(table, *contests) for name, table in tables.items()})
    return means(trials)


def evaluated_mrr(path: Path, baselines: dict[str, str], **options: object) -> dict[str, float]:
    mrr = dynemb.evaluate(path, progress=False, **options).groupby("method").mrr.mean()
    return {name: mrr[method] for name, method in {OURS: "dylfg", **baselines}.items()}


def periods(path: Path) -> dict[str, float]:
    baselines = {"EdgeBank": "edgebank", "popularity": "popular"}
    return evaluated_mrr(path, baselines, last=JUDGED_PERIODS)


def next_events(path: Path) -> dict[str, float]:
    baselines = {"the recency rule": "recency"}
    return evaluated_mrr(path, baselines, task="next", every="1d", bipartite=True)


def recommendations(path: Path, days: int = 28) -> dict[str, float]:
    """The share of a known user's first purchases of known items that a top 10 foresaw."""
    rows = pd.read_csv(path)
    start = rows.time.min() - rows.time.min() % 86400
    period = (rows.time - start) // (days * 86400)
    shape = rows.source.max() + 1, rows.target.max() + 1

    def marked(pairs: pd.DataFrame) -> Array:
        marks = np.zeros(shape, bool)
        marks[pairs.source.astype(int), pairs.target.astype(int)] = True
        return marks

    recalls: dict[str, list[float]] = {OURS: [], "ALS": []}
    for number in range(period.max() - JUDGED_PERIODS, period.max()):  # the last is partial
        past = rows[period < number]
        had = marked(past)
        wanted = marked(rows[period == number]) & ~had & had.any(axis=0) & had.any(axis=1)[:, None]
        users = np.flatnonzero(wanted.any(axis=1))
        until = start + number * days * 86400
        model = dynemb.DyLFG(every=f"{days}d", until=until, bipartite=True, progress=False)
        ours = marked(model.fit(past).predict(users, TOP, side="source", only_new=True))
        with threadpool_limits(1, "blas"):  # as implicit asks
            scores = peers.als(sparse.csr_array(had), marked(rows[period == number - 1]).sum(0))
        theirs = np.zeros(shape, bool)
        np.put_along_axis(theirs, np.argsort(np.where(had, 1, -scores))[:, :TOP], True, axis=1)
        for method, listed in ((OURS, ours), ("ALS", theirs)):
            recalls[method].extend((listed & wanted)[users].sum(1) / wanted[users].sum(1))
    return {method: float(100 * np.mean(shares)) for method, shares in recalls.items()}


def micro_f1(table: Array, labels: Array, seed: int) -> float:
    """Learns from half the nodes, and gives each of the others as many labels as it has."""
    table = normalize(table - table.mean(axis=0))
    learns = np.random.default_rng(seed).permutation(len(table)) < len(table) // 2
    labels = labels[:, labels[learns].any(axis=0)]
    classifier = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear"))
    margins = classifier.fit(table[learns], labels[learns]).decision_function(table[~learns])
    in_order = np.take_along_axis(labels[~learns], np.argsort(-margins), axis=1)
    is_guess = np.arange(labels.shape[1]) < in_order.sum(axis=1, keepdims=True)
    return float(100 * in_order[is_guess].mean())  # precision and recall are equal


def classes(path: Path, label_path: Path) -> dict[str, float]:
    pairs = np.loadtxt(path, int)
    size = pairs.max() + 1
    graph = peers.undirected(*pairs.T, size).sign()
    held = [list(map(int, line.split())) for line in label_path.read_text().splitlines()]
    labels = np.zeros((size, max(max(line[1:]) for line in held) + 1), bool)
    for node, *own in held:
        labels[node, own] = True
    model = dynemb.RNNE(progress=False).fit(np.column_stack(sparse.triu(graph).nonzero()))
    tables = {OURS: vector_table(model, size), "NetMF": peers.netmf(graph)}
    linked = graph.sum(axis=1) > 0
    return means(
        [
            {name: micro_f1(table[linked], labels[linked], seed) for name, table in tables.items()}
            for seed in range(5)
        ]
    )
