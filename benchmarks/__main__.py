"""Prints the table of docs/speed.md: python -m benchmarks DATA/civil_comments."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.contest import contest
from benchmarks.workload import CONVERTED, Workload, timed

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
    "score": ("ours.score", [("Batch scoring", "PyTorch", "torch_peer.score", "seconds")]),
    "serve": (
        "ours.serve",
        [
            ("One comment, median", "PyTorch", "torch_peer.serve", "median"),
            ("One comment, p99", "PyTorch", "torch_peer.serve", "p99"),
        ],
    ),
    "onnx-float": (
        "ours.serve",
        [
            (f"One comment, {figure}, SavedModel", f"ONNX Runtime, {peer}", theirs, figure)
            for figure in ("median", "p99")
            for peer, theirs in (
                ("float", "onnx_peer.float32"),
                ("float, optimised", "onnx_peer.float32_optimised"),
            )
        ],
    ),
    "onnx-int8": (
        "ours.onnx_int8",
        [
            (f"{work}, int8 export", f"ONNX Runtime, {peer}", theirs, figure)
            for work, figure in (
                ("One comment, median", "median"),
                ("One comment, p99", "p99"),
                ("Batch scoring", "batch"),
            )
            for peer, theirs in (
                ("int8", "onnx_peer.int8"),
                ("int8, optimised", "onnx_peer.int8_optimised"),
            )
        ],
    ),
}
_TRAINING = ("train", "flops", "rdi")
_SLICED_ROWS = 200_000

Rounds = list[dict[str, float]]


def main() -> None:
    """Runs the contests, printing each row as it is known."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.csv in Jigsaw's layout")
    everything = [*_CONTESTS, "sliced", "demo", "start"]
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--encoders", nargs="+", choices=_ENCODERS, default=list(_ENCODERS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--release", type=Path, help="another checkout, to time the demo against")
    args = parser.parse_args()
    if not (args.data / "train.csv").is_file():
        parser.error(f"{args.data} has no train.csv")

    print("| Work | Encoder | Peer | Ours | Theirs | Ratio | Range |\n" + "|---" * 7 + "|")
    for name in (name for name in _CONTESTS if name in args.only):
        ours, rows = _CONTESTS[name]
        for encoder in args.encoders:
            checkpoint, batches = _ENCODERS[encoder]
            if name.startswith("onnx") and checkpoint not in CONVERTED:
                print(f"| {name} | {encoder} | Not run: it has no ONNX peer here | | | | |")
                continue
            batches = batches if name in _TRAINING else max(batches, 12)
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


def _shown(figure: str, comments: int) -> Callable[[float], str]:
    if figure in ("seconds", "batch"):
        return lambda seconds: f"{comments / seconds:,.1f}/s"
    if figure == "per GFLOP":
        return lambda seconds: f"{1 / seconds:.0f} GFLOP/s"
    return lambda seconds: f"{seconds * 1000:.2f} ms"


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
