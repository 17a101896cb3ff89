"""Times every feature through C, the command and Python, or counts its instructions, as Markdown.

Each runs in a process of its own. A stream is cut into 17 periods: 16 to fit, and one to come.
"""

import argparse
import csv
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PERIODS, DAY, ASKED = 17, 86400, 100
EVENTS_PER_NODE = 10  # in the periods that are fitted
MOST_GROWTH = 1.2  # of instructions, relative to the input's
WAYS = ("c", "command", "python")
UNITS = {
    "elapsed": "Milliseconds",
    "cpu": "CPU milliseconds",
    "memory": "Peak megabytes",
    "instructions": "Million instructions",
}


@dataclass(frozen=True)
class Feature:
    work: str  # its name in feature.c and feature.py
    command: str = ""
    options: str = ""
    in_python: bool = True


CUT = "every={every} until={fitted} bipartite={bipartite}"
FEATURES = {
    "read": Feature("read", in_python=False),
    "cut": Feature("cut", "", CUT, in_python=False),
    "info": Feature("info", "info past.csv", CUT),
    "curvature": Feature("curvature", "curvature past.csv", CUT + " curvature=auto"),
    "fit-dylfg": Feature("fit", "fit past.csv -o output", CUT + " model=dylfg"),
    "fit-rnne": Feature("fit", "fit past.csv -o output", CUT + " model=rnne"),
    "fit-none": Feature("fit", "fit past.csv -o output", CUT + " model=none"),
    "load": Feature("load", "info model"),
    "save": Feature("save"),
    "observe": Feature("observe", "observe model next.csv -o output"),
    "surprise": Feature("surprise", "surprise model next.csv"),
    "update-open": Feature("update", "update model next.csv -o output"),
    "update-close": Feature("update", "update model next.csv -o output", "until={end}"),
    "remove": Feature("remove", "update model --remove some.txt -o output"),
    "embed": Feature("embed", "embed model -o vectors.npy"),
    "similar": Feature("similar", "similar model --node {node}"),
    "score": Feature("score", "score model next.csv", "unknown=new"),
    "score-next": Feature("score_next", "score model next.csv --next", "unknown=new"),
    "predict": Feature("predict", "predict model --nodes some.txt"),
    "predict-all": Feature("predict_all", "predict model --nodes all.txt"),
    "predict-network": Feature("predict_network", "predict model"),
    "predict-next": Feature("predict_next", "predict model --nodes some.txt --next"),
    "why": Feature("why", "predict model --nodes some.txt --why"),
    "drift": Feature("drift", "drift model"),
}


@dataclass(frozen=True)
class Input:
    """A folder of past.csv, next.csv, their model, and lists of all and of some of its sources."""

    folder: Path
    facts: dict[str, object]  # for the braces in FEATURES


def split_stream(stream: Path, folder: Path, bipartite: bool) -> Input:
    """`stream` is CSV of source, target and Unix time, in order of time."""
    with gzip.open(stream, "rt") if stream.suffix == ".gz" else stream.open() as file:
        header, *rows = (row[:3] for row in csv.reader(file))
    start = int(float(rows[0][2])) // DAY * DAY
    days = int(float(rows[-1][2]) - start) // (PERIODS * DAY) + 1
    fitted = start + int(float(rows[-1][2]) - start) // (days * DAY) * days * DAY
    past = [row for row in rows if float(row[2]) < fitted]
    sources = list(dict.fromkeys(source for source, target, _ in past if source != target))
    for name, part in (("past.csv", past), ("next.csv", rows[len(past) :])):
        (folder / name).write_text("".join(",".join(row) + "\n" for row in [header, *part]))
    some = [sources[i * len(sources) // ASKED] for i in range(ASKED)]
    for name, nodes in (("all.txt", sources), ("some.txt", some)):
        (folder / name).write_text("\n".join(nodes) + "\n")
    times = {"every": f"{days}d", "fitted": fitted, "end": fitted + days * DAY}
    return Input(folder, {**times, "node": some[-1], "bipartite": str(bipartite).lower()})


def program(feature: Feature, way: str, given: Input, args: argparse.Namespace) -> list[str]:
    """The command line that runs a feature, or nothing if that way in does not have it."""
    options = [f"threads={args.threads}", *feature.options.format(**given.facts).split()]
    if way == "c":
        return [f"{args.build}/tests/bench/feature", feature.work, *options]
    if way == "python" and feature.in_python:
        return [sys.executable, str(Path(__file__).with_name("feature.py")), feature.work, *options]
    if way == "command" and feature.command:
        flags = [word for option in options for word in ("--set", option)]
        return [f"{args.build}/dynemb", *feature.command.format(**given.facts).split(), *flags]
    return []


def cost(command: list[str], way: str, folder: Path, measure: str) -> float:
    """In the measure's unit. The command is timed whole, and the other ways time their own work."""
    if measure == "instructions":
        return instructions(command, way, folder) / 1e6
    start = time.monotonic()
    output = subprocess.DEVNULL if way == "command" else subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdout=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        elapsed, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
        if process.stdout is not None:
            elapsed, cpu = map(float, process.stdout.read().split())
    return {"elapsed": 1e3 * elapsed, "cpu": 1e3 * cpu, "memory": usage.ru_maxrss / 1024}[measure]


def instructions(command: list[str], way: str, folder: Path) -> float:
    """Callgrind starts a new count at each call of getrusage, so the second is that of the work."""
    with tempfile.TemporaryDirectory() as counts:
        valgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={counts}/part"]
        valgrind += [f"--log-file={counts}/log", *["--dump-before=getrusage"] * (way != "command")]
        # Valgrind is very slow at fused multiply-adds, and these kernels have none.
        environment = {**os.environ, "OPENBLAS_CORETYPE": "Prescott"}
        subprocess.run(
            valgrind + command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True
        )
        report = Path(counts, "part" if way == "command" else "part.2").read_text()
    return float(re.findall(r"^summary: (\d+)", report, re.MULTILINE)[0])


def make_inputs(work: Path, args: argparse.Namespace) -> list[Input]:
    inputs = []
    for size in args.files or args.nodes:
        folder = Path(tempfile.mkdtemp(dir=work))
        stream = size if args.files else folder / "all.csv"
        if not args.files:
            shape = (
                size,
                size * EVENTS_PER_NODE * PERIODS // (PERIODS - 1),
                PERIODS,
                size * args.hub,
            )
            with stream.open("w") as file:
                generate = [f"{args.build}/tests/bench/generate", *map(str, shape)]
                subprocess.run(generate, stdout=file, check=True)
        with ProcessPoolExecutor(1) as aside:  # our own peak memory would count in each child's
            inputs.append(aside.submit(split_stream, stream, folder, args.bipartite).result())
        fit = program(FEATURES[f"fit-{args.model}"], "command", inputs[-1], args)
        subprocess.run(fit, cwd=folder, check=True)
        (folder / "output").rename(folder / "model")
    return inputs


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def report(inputs: list[Input], args: argparse.Namespace) -> list[str]:
    """Prints the table, and returns the features whose instructions grow too fast."""
    sizes = [file.name for file in args.files] or [f"{size:,}" for size in args.nodes]
    has_growth = len(inputs) > 1 and not args.files
    heads = [f"{way}, {head}" for way in args.ways for head in sizes + ["growth"] * has_growth]
    print_row(UNITS[args.measure], *heads)
    print_row("---", *["---:"] * len(heads))
    steep = []
    for name in args.features:
        cells = []
        for way in args.ways:
            runs = [(program(FEATURES[name], way, given, args), given.folder) for given in inputs]
            costs = [cost(line, way, folder, args.measure) for line, folder in runs if line]
            cells += [f"{value:,.{int(value < 100)}f}" for value in costs] or [""] * len(inputs)
            if has_growth:
                growth = costs[-1] / costs[-2] if costs else 0
                cells.append(f"{growth:.1f}" if costs else "")
                if growth > MOST_GROWTH * args.nodes[-1] / args.nodes[-2]:
                    steep.append(name)
        print_row(name, *cells)
    return steep if args.measure == "instructions" else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("--measure", choices=UNITS, default="elapsed")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--features", nargs="+", choices=FEATURES, default=FEATURES)
    parser.add_argument("--nodes", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--hub", action="store_true", help="add a node that writes to all others")
    parser.add_argument("--files", nargs="+", type=Path, default=[], help="your own streams")
    parser.add_argument("--bipartite", action="store_true")
    parser.add_argument("--model", choices=("dylfg", "rnne"), default="dylfg", help="to question")
    parser.add_argument("--threads", default="auto")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.build) as work:
        if steep := report(make_inputs(Path(work), args), args):
            sys.exit(f"These grow faster than their input: {', '.join(steep)}")


if __name__ == "__main__":
    main()
