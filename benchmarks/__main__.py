"""Prints the tables of docs/speed.md: python -m benchmarks DATA/civil_comments."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import serving
from benchmarks.contest import contest
from benchmarks.workload import Workload, timed

# Name: the checkpoint, and how many batches make a round of training.
_ENCODERS = {
    "MiniLM-L6": ("sentence-transformers/all-MiniLM-L6-v2", 8),
    "2-layer": ("google/bert_uncased_L-2_H-128_A-2", 32),
}
# Contest: our contender, then each row's work, peer, its contender and the figure compared.
_CONTESTS = {
    "train": (
        "ours.train",
        [
            ("Training", "KerasHub", "keras_hub_peer.train", "seconds"),
            ("Training", "PyTorch, no dropout", "torch_peer.train", "seconds"),
            ("Training", "PyTorch, default dropout", "torch_peer.train_with_dropout", "seconds"),
        ],
    ),
    "flops": (
        "ours.train",
        [("Useful FLOP/s in training", "Matrix product", "ours.matrix_product", "per GFLOP")],
    ),
    "rdi": (
        "ours.rdi_step",
        [("RDI step", "A pass per term", "ours.rdi_step_per_term", "seconds")],
    ),
}
_SLICED_ROWS = 200_000

Rounds = list[dict[str, float]]


def main() -> None:
    """Runs the contests, printing each row as it is known."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="a folder with train.csv and test.csv in Jigsaw's layout"
    )
    everything = ["serving", *_CONTESTS, "sliced", "demo", "start"]
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--encoders", nargs="+", choices=_ENCODERS, default=list(_ENCODERS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--release", type=Path, help="another checkout, to time the demo against")
    parser.add_argument("--student", default="toxicity_small_rdi", help="what `load_model` takes")
    parser.add_argument("--fixed", default="toxic_bert_rdi", help="a MODEL")
    parser.add_argument("--peer", default="unitary/toxic-bert", help="what Transformers loads")
    parser.add_argument("--comments", type=int, default=200, help="of each kind, for the AUC")
    parser.add_argument("--page", type=Path, help="docs/speed.md, to write the serving table into")
    args = parser.parse_args()
    if not all((args.data / name).is_file() for name in ("train.csv", "test.csv")):
        parser.error(f"{args.data} needs train.csv and test.csv")

    if "serving" in args.only:
        _serving(args)
    if set(args.only) - {"serving"}:
        print("| Work | Encoder | Peer | Ours | Theirs | Ratio | Range |\n" + "|---" * 7 + "|")
    for name in (name for name in _CONTESTS if name in args.only):
        ours, rows = _CONTESTS[name]
        for encoder in args.encoders:
            checkpoint, batches = _ENCODERS[encoder]
            load = Workload.read(args.data, checkpoint, batches)
            figures = contest([ours, *dict.fromkeys(row[2] for row in rows)], (load,), args.rounds)
            for work, peer, theirs, figure in rows:
                show = _shown(figure, len(load.text))
                _row(f"{work} | {encoder} | {peer}", figures[ours], figures[theirs], figure, show)
    if "sliced" in args.only:
        pair = ["ours.sliced", "ours.sliced_row_by_row"]
        merged, plain = contest(pair, (args.data, _SLICED_ROWS), rounds=1, warm_up=False).values()
        title = f"TFMA on {_SLICED_ROWS:,} rows | | Row by row"
        _row(title, merged, plain, "seconds", lambda seconds: f"{seconds:.1f} s")
    if "demo" in args.only and args.release:
        checkouts = Path(__file__).parents[1], args.release
        rounds = [[_demo(checkout) for checkout in checkouts] for _ in range(args.rounds)]
        now, before = map(list, zip(*rounds, strict=True))
        _row(f"The demo | | {args.release.name}", now, before, "seconds", lambda s: f"{s:.0f} s")
    if "start" in args.only:
        _start_up("--help")
        _start_up("run", "--train", "absent.csv", "--out", "absent")


def _serving(args: argparse.Namespace) -> None:
    comments = serving.read_comments(args.data / "test.csv", args.comments)
    with tempfile.TemporaryDirectory() as folder:
        load = serving.Serving(args.student, args.fixed, args.peer, Path(folder), comments)
        table = serving.table(contest(serving.CONTENDERS, (load,), args.rounds, warm_up=False))
    print(table, end="\n\n", flush=True)
    if args.page:
        place = re.compile(r"(?<=<!-- serving -->\n).*?(?=<!-- end -->)", re.DOTALL)
        args.page.write_text(place.sub(f"{table}\n", args.page.read_text("utf-8")), "utf-8")


def _shown(figure: str, comments: int) -> Callable[[float], str]:
    if figure == "per GFLOP":
        return lambda seconds: f"{1 / seconds:.0f} GFLOP/s"
    return lambda seconds: f"{comments / seconds:,.1f}/s"


def _row(
    title: str, ours: Rounds, theirs: Rounds, figure: str, show: Callable[[float], str]
) -> None:
    ratios = [b[figure] / a[figure] for a, b in zip(ours, theirs, strict=True)]
    sides = " | ".join(show(statistics.median(r[figure] for r in side)) for side in (ours, theirs))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}" if len(ratios) > 1 else "one round"
    print(f"| {title} | {sides} | {statistics.median(ratios):.2f} | {spread} |", flush=True)


def _demo(checkout: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "rdi_tf", "demo", "--out", out]
        return timed(
            "seconds",
            lambda: subprocess.run(command, cwd=checkout, capture_output=True, check=True),
        )


def _start_up(*arguments: str) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-X", "importtime", "-m", "rdi_tf", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    seconds = time.perf_counter() - start
    loaded = "imports TensorFlow" if "tensorflow" in imports else "no TensorFlow"
    print(f"| `rdi-tf {' '.join(arguments)}` | | | {seconds:.2f} s, {loaded} | | | |")


if __name__ == "__main__":
    main()
