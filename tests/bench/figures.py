"""Reruns the README's table and prints it as Markdown. Each data set's figures go to stderr."""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import accuracy
import speed

SNAPSHOTS = ("enron", "uci", "as733", "enron10", "colab", "bitcoinalpha", "email-eu", "football")
LABELLED = ("wiki.txt", "email-eu-core.txt", "blogcatalog.txt.gz")


@dataclass(frozen=True)
class Row:
    title: str
    measure: Callable[..., dict[str, float]]
    cases: list[list[str]]  # the files for each call of `measure`; the row gives the mean
    form: str = "{:.1f}"


def table_rows(build: Path, nodes: int) -> dict[str, Row]:
    snapshots = [[f"snapshots/{name}.tsv"] for name in SNAPSHOTS]
    return {
        "vectors": Row(
            "Vectors by dot product: MRR, mean of eight networks", accuracy.vectors, snapshots
        ),
        "events": Row(
            "Next events on Wikipedia: MRR", accuracy.next_events, [["events/wikipedia.csv.gz"]]
        ),
        "periods": Row("Next period: MRR, mean of eight networks", accuracy.periods, snapshots),
        "recommendations": Row(
            "Recommendations on Online Retail: recall@10 of new items",
            accuracy.recommendations,
            [["events/retail.csv.gz"]],
        ),
        "classes": Row(
            "Node classes with RNNE: micro-F1, mean of three networks",
            accuracy.classes,
            [[f"static/{name}", f"static/{name.split('.')[0]}-labels.txt"] for name in LABELLED],
        ),
        "fit": Row(
            f"A whole fit of {nodes:,} nodes and {nodes * speed.EVENTS_PER_NODE:,} events",
            partial(speed.whole_fit, build, nodes),
            [[]],
            "{:.1f} s",
        ),
        "curvature": Row(
            "Exact curvature of ca-HepPh", speed.curvature, [["static/ca-hepph.txt.gz"]], "{:.2f} s"
        ),
    }


def print_row(name: str, row: Row, data: Path) -> None:
    if missing := [file for case in row.cases for file in case if not (data / file).is_file()]:
        print(f"Skipped {name}: {data} lacks {', '.join(missing)}", file=sys.stderr)
        return
    trials = []
    for case in row.cases:
        start = time.monotonic()
        trials.append(row.measure(*(data / file for file in case)))
        figures = ", ".join(f"{method} {value:.2f}" for method, value in trials[-1].items())
        print(name, *case[:1], f"({time.monotonic() - start:.0f} s):", figures, file=sys.stderr)
    cells = {method: row.form.format(value) for method, value in accuracy.means(trials).items()}
    ours = cells.pop(accuracy.OURS)
    beside = ", ".join(f"{value} for {method}" for method, value in cells.items())
    print(f"| {row.title} | {ours} | {beside} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("data", type=Path, help="laid out as docs/performance.md says")
    parser.add_argument("rows", nargs="*", help="all by default")
    parser.add_argument("--nodes", type=int, default=1_000_000, help="of the generated network")
    args = parser.parse_args()
    rows = table_rows(args.build, args.nodes)
    if unknown := [name for name in args.rows if name not in rows]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(rows)}")
    print("| | libdynemb | Beside |\n|---|---|---|", flush=True)
    for name in args.rows or rows:
        print_row(name, rows[name], args.data)


if __name__ == "__main__":
    main()
