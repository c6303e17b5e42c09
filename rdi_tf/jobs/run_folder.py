"""A run's output folder. Nothing that it held is touched until the new run is whole."""

import filecmp
import shutil
import tempfile
from pathlib import Path
from typing import Any

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.fingerprints import difference
from rdi_tf.storage.folders import move_in, staged, write_json
from rdi_tf.storage.mirror import send_changes
from rdi_tf.storage.versions import next_version, versions

FORMAT_VERSION = 2
DRAFT, STATE, RECORD = "unfinished", "state", "run.json"
_STARTED = f"{DRAFT}/{STATE}/started.json"
FACTS, STRONGEST = f"{STATE}/facts.json", "strongest.keras"
RECORDED = ("thresholds", "label_thresholds", "precision", "intent_accuracy", "losses", "guard")
SUMMARY = "summary.txt"
_OPTIONAL = (
    STRONGEST, "intent.keras", "nearest.csv", "rejected.keras", "trade_off.csv", SUMMARY,
    "errors.csv",
)  # fmt: skip
_OF_AN_AUDIT = (
    "priorities.csv", "correlations.csv", "swaps.csv", "drift.csv", "contrast_scores.csv",
    "audit.json",
)  # fmt: skip


def holds_a_run(out: Path) -> bool:
    """Whether `out` holds a run that the same command may go on with."""
    return any("inputs" in read_record(out / name) for name in (_STARTED, RECORD))


def format_version(out: Path, overwrite: bool) -> int:
    """That of the run in `out` which this one would go on with, or else the newest."""
    record = {} if overwrite else read_record(out / _STARTED) or read_record(out / RECORD)
    version: int = record.get("format_version", FORMAT_VERSION)
    check_format_version(str(out), version, FORMAT_VERSION)
    return version


def progress(out: Path, inputs: dict[str, Any], overwrite: bool) -> str:
    """Whether the run with these `inputs` is `new`, `begun` or `finished`. Refuses another."""
    started, finished = read_record(out / _STARTED), read_record(out / RECORD)
    if not started and (overwrite or not finished):
        return "new"
    record = started or finished
    check_format_version(str(out), record.get("format_version"), FORMAT_VERSION)
    change = difference(record["inputs"], inputs, "run")
    if change and not overwrite:
        raise InputError(
            f"{out}: the folder is not empty, and {change}. Put it back, choose another --out, or "
            "pass --overwrite."
        )
    return "new" if change else "begun" if started else "finished"


def start(out: Path, inputs: dict[str, Any]) -> None:
    """Makes an empty folder to work in, in place of any other run's."""
    _discard(out / DRAFT)
    with staged(out / DRAFT) as draft:
        write_json({"format_version": FORMAT_VERSION, "inputs": inputs}, draft.parent / _STARTED)


def tidy(out: Path) -> None:
    """Removes the half-written files that a kill leaves."""
    for folder in [*out.glob(".writing-*"), *out.glob(f"{DRAFT}/**/.writing-*")]:
        shutil.rmtree(folder, ignore_errors=True)
    if not (out / _STARTED).exists():
        _discard(out / DRAFT)


def finish(out: Path) -> None:
    """Moves the finished files into `out`. After a kill, calling it again moves the rest.

    An earlier export stays, since a server may be using it: the new one takes the next number.
    """
    from rdi_tf.evaluation.tfma import point_tensorboard_at

    draft, serving = out / DRAFT, out / "serving"
    # Nothing is sent to a bucket from here on until all is in place, so its draft stays whole.
    write_json(read_record(draft / RECORD), record := draft / STATE / RECORD)
    if (export := draft / "serving/1").exists():
        earlier = _OPTIONAL + _OF_AN_AUDIT if (out / "audit.json").exists() else _OPTIONAL
        for name in earlier:
            if not (draft / name).exists():
                (out / name).unlink(missing_ok=True)
        serving.mkdir(exist_ok=True)
        if (found := versions(serving)) and _is_copy_of(newest := found[max(found)], export):
            shutil.rmtree(newest)
        export.rename(next_version(serving))
    move_in(draft, out, but=("serving", STATE, RECORD))
    for results in out.glob("tfma/*"):
        point_tensorboard_at(results)
    record.replace(out / RECORD)
    _discard(draft)


def _is_copy_of(version: Path, export: Path) -> bool:
    """Whether `version` is as much of `export` as had reached a bucket before a kill."""
    names = [str(path.relative_to(version)) for path in version.rglob("*") if path.is_file()]
    return bool(names) and filecmp.cmpfiles(version, export, names, shallow=False)[0] == names


def _discard(folder: Path) -> None:
    """Removes a folder in one step, so that a kill cannot leave part of it."""
    if folder.exists():
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder.parent) as scratch:
            folder.rename(Path(scratch, folder.name))
        send_changes()
