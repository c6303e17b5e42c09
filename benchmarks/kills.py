"""Kills a run or a study at seeded points, and runs it again: python -m benchmarks.kills run."""

import argparse
import json
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rdi_tf.jobs.demo import synthetic_comments

_WORDS = ["you", "are", "people", "muslims", "gay", "said", "hopeless", "ridiculous", "so", "."]
# A kill waits for one of these files to appear, so that it lands inside a write or just after it.
_MOMENTS = {
    "run": (
        "*/state/.writing-*/base.npz", "*/.writing-*/base.keras", "*/state/.writing-*/method.npz",
        "*/.writing-*/model.keras", "*/serving/.writing-*/1", "*/serving/1", "*/run.json",
        "serving/1", "metrics.csv", "run.json",
    ),
    "study": (
        ".writing-*/study.json", "checkpoints/.writing-*/*.npz", "checkpoints/*.npz",
        "cache/.writing-*/*.keras", "cache/.writing-*/*.npz", "cache/*.csv",
        "restarts/*/.writing-*", "restarts/rdi/0.parquet", "summary.csv", "figures/.writing-*",
    ),
}  # fmt: skip
_TRIES = 5  # A job can end before its kill comes.
_EXPORTED = ("saved_model.pb", "variables/variables.index", "assets.extra/model_card.md")


def main() -> None:
    """Prints a line for each kill, and exits with 1 if any rerun falls short."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=list(_MOMENTS))
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, moments, faults = random.Random(args.seed), _MOMENTS[args.job], 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [sys.executable, "-m", "rdi_tf", *_arguments(args.job, folder), "--out"]
        began = time.monotonic()
        subprocess.run([*command, folder / "whole"], check=True, capture_output=True)
        seconds, expected = time.monotonic() - began, _results(folder / "whole")
        for number in range(args.kills):
            out, at = folder / str(number), rng.uniform(0.1, 0.9) * seconds
            point = moments[number] if number < len(moments) else at
            for _ in range(_TRIES):
                if killed := _kill(command, out, point):
                    break
                point = point if isinstance(point, str) else point * 0.8
            served = all((v / name).is_file() for v in out.glob("serving/*") for name in _EXPORTED)
            again = subprocess.run([*command, out], capture_output=True, text=True, check=False)
            same = not again.returncode and _results(out) == expected
            faults += not (killed and served and same)
            print(
                f"{point if isinstance(point, str) else f'{point:.1f} s':34} killed: {killed}; "
                f"no half version: {served}; same results: {same}",
                again.stderr[-300:] if again.returncode else "",
                flush=True,
            )
    sys.exit(f"{faults} of {args.kills} points fell short." if faults else 0)


def _kill(command: list[str], out: Path, point: str | float) -> bool:
    """Starts a job anew, and kills it once a file appears or seconds pass. False if it ended."""
    shutil.rmtree(out, ignore_errors=True)
    began, quiet = time.monotonic(), subprocess.DEVNULL
    with subprocess.Popen([*command, out], stdout=quiet, stderr=quiet) as job:
        while job.poll() is None:
            if _seen(out, point) if isinstance(point, str) else time.monotonic() - began > point:
                job.kill()
            time.sleep(0.001 if isinstance(point, str) else 0.05)
    return job.returncode == -signal.SIGKILL


def _results(out: Path) -> dict[Path, bytes]:
    """The name of every file, and the bytes of every table."""
    found = (path for path in out.rglob("*") if path.is_file())
    return {p.relative_to(out): p.read_bytes() if p.suffix == ".csv" else b"" for p in found}


def _seen(out: Path, pattern: str) -> bool:
    try:
        return any(out.glob(pattern))
    except FileNotFoundError:  # A folder was renamed while it was being listed.
        return False


def _arguments(job: str, folder: Path) -> list[str]:
    """A job on an encoder of width 8, with dropout, that saves after every step."""
    import keras_hub

    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS]
    preset = str(folder / "bert")
    keras_hub.models.BertBackbone(len(vocabulary), 1, 2, 8, 16).save_to_preset(preset)
    keras_hub.models.BertTokenizer(vocabulary, lowercase=True).save_to_preset(preset)
    synthetic_comments(1000).assign(intent="directed").to_csv(folder / "train.csv", index=False)
    settings = {"train": str(folder / "train.csv"), "backbone": preset, "dropout": 0.1}
    settings |= {"learning_rate": 0.01, "rdi_steps": 20, "accuracy_budget": 0.5}
    settings |= {"epochs": 2, "checkpoint_seconds": 1e-9}
    if job == "run":
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        return ["run", *flags]
    config = {
        "format_version": 1,
        "restarts": 1,
        "methods": ["vanilla", "rdi"],
        "settings": settings,
    }
    (folder / "study.json").write_text(json.dumps(config), encoding="utf-8")
    return ["study", str(folder / "study.json")]


if __name__ == "__main__":
    main()
