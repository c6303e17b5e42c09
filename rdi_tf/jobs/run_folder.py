"""Reads and writes a run's folder. Nothing that it held is touched until the new run is whole."""

import filecmp
import functools
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rdi_tf._version import __version__
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.fingerprints import difference
from rdi_tf.storage.folders import discard, move_in, next_version, staged, versions, write_json

FORMAT_VERSION = 2
RECORD, SUMMARY, STRONGEST = "run.json", "summary.txt", "strongest.keras"
DEBIAS_RECORD, FIRST_WINDOW = "debias.json", "first_window.csv"
RECIPE = "the recipe"
_STATE = "state"
# Files of an earlier run or audit that would be stale beside a new run that lacks them.
_OPTIONAL = (
    STRONGEST, "intent.keras", "nearest.csv", "rejected.keras", "trade_off.csv", SUMMARY,
    "errors.csv", "changed.csv", "gate.json", "gate.xml", "gate.md", "report.md", FIRST_WINDOW,
)  # fmt: skip
_OF_AN_AUDIT = (
    "priorities.csv", "correlations.csv", "swaps.csv", "drift.csv", "contrast_scores.csv",
    "audit.json",
)  # fmt: skip
# Version 1 resolved these inputs in another way, so a finished run is not compared on them.
_VERSION_1_SETTINGS = {"precision", "frozen", "rdi_frozen"}
_VERSION_1_PAIRS = {"the train data", "the validation data", "the test data"}


class Run:
    """A run's folder. A new run is built in `draft`, and `finish` moves it into place.

    The folder of `rdi-tf debias` is a run whose record has another name.
    """

    def __init__(self, folder: Path, record_name: str = RECORD) -> None:
        self._name = record_name
        self.folder, self.draft = folder, folder / "unfinished"
        self.state = self.draft / _STATE
        self._since = time.monotonic()

    @property
    def record(self) -> dict[str, Any]:
        """The finished run's `run.json`, or an empty dict. An unknown version is refused."""
        return _versioned(self.folder / self._name)

    @property
    def _started(self) -> dict[str, Any]:
        return _versioned(self.state / "started.json")

    @property
    def exists(self) -> bool:
        """Whether the folder holds a run that the same command may go on with."""
        return "inputs" in self._started or "inputs" in self.record

    @property
    def is_whole(self) -> bool:
        """Whether the draft has all of its files, and only `finish` is left."""
        return (self.draft / self._name).exists()

    def name_of(self, file: str) -> str | None:
        """Returns the name that the run's tables give `base.keras` or `model.keras`."""
        place = {"base.keras": 0, "model.keras": -1}.get(file)
        if place is None or not (names := list(self.record.get("thresholds", ()))):
            return None
        return str(names[place])

    def progress(self, inputs: dict[str, Any], overwrite: bool) -> str:
        """Says whether the run with these `inputs` is `new`, `begun` or `finished`.

        Raises:
            InputError: If the folder holds another run, and `overwrite` is False.
        """
        started = self._started
        if not started and (overwrite or not self.record):
            return "new"
        record = started or self.record
        # What an earlier release finished stays finished, though the recipe has changed since.
        earlier = not started and record["versions"]["rdi_tf"] != __version__
        ignored = {RECIPE} if earlier else set()
        if record["format_version"] == 1:
            ignored |= _VERSION_1_SETTINGS
            ignored |= _VERSION_1_PAIRS if "document_pronouns" in inputs else set()
        began = {name: value for name, value in record["inputs"].items() if name not in ignored}
        change = difference(began, inputs, "run")
        if started and record["format_version"] == 1:
            change = "an earlier release began this run, with a recipe that is gone"
        if change and not overwrite:
            raise InputError(
                f"{self.folder}: the folder is not empty, and {change}. Put it back, choose "
                "another --out, or pass --overwrite."
            )
        return "new" if change else "begun" if started else "finished"

    def begin(self, inputs: dict[str, Any]) -> None:
        """Makes an empty draft, in place of any other run's."""
        discard(self.draft)
        with staged(self.draft) as draft:
            record = {"format_version": FORMAT_VERSION, "inputs": inputs}
            write_json(record, draft / _STATE / "started.json")

    def tidy(self) -> None:
        """Removes the half-written files that a kill leaves."""
        for folder in [*self.folder.glob(".writing-*"), *self.draft.glob("**/.writing-*")]:
            shutil.rmtree(folder, ignore_errors=True)
        if not self._started:
            discard(self.draft)

    @functools.cached_property
    def facts(self) -> dict[str, Any]:
        """What the stages so far have found. `note` stores changes."""
        empty = {"thresholds": {}, "label_thresholds": {}, "losses": {}, "seconds": 0}
        unknown = dict.fromkeys(("intent_accuracy", "guard", "device"))
        return empty | unknown | read_record(self.state / "facts.json")

    def note(self, **facts: Any) -> None:
        """Stores the facts, with any new ones and the time spent."""
        now = time.monotonic()
        self.facts.update(facts, seconds=self.facts["seconds"] + now - self._since)
        self._since = now
        write_json(self.facts, self.state / "facts.json")

    def cached(self, name: str, make: Callable[[Path], object]) -> Path:
        """Returns the draft's file `name`. If it is missing, `make` first writes it to a path."""
        if not (path := self.draft / name).exists():
            with staged(path) as unfinished:
                make(unfinished)
                self.note()  # A stage's facts must be stored before the file that marks it done.
        return path

    def seal(self, record: dict[str, Any]) -> None:
        """Writes the draft's `run.json`, which marks it as whole."""
        write_json({"format_version": FORMAT_VERSION, **record}, self.draft / self._name)

    def finish(self) -> None:
        """Moves the draft's files into the folder. After a kill, calling it again moves the rest.

        An earlier export stays, since a server may be using it: the new one takes the next number.
        """
        out, draft, serving = self.folder, self.draft, self.folder / "serving"
        # Nothing is sent to a bucket from here on until all is in place, so its draft stays whole.
        if not (record := self.state / self._name).exists():
            earlier = _OPTIONAL + _OF_AN_AUDIT if (out / "audit.json").exists() else _OPTIONAL
            for name in (name for name in earlier if not (draft / name).exists()):
                (out / name).unlink(missing_ok=True)
            write_json(read_record(draft / self._name), record)
        if (export := draft / "serving/1").exists():
            serving.mkdir(exist_ok=True)
            if (found := versions(serving)) and _is_copy_of(newest := found[max(found)], export):
                shutil.rmtree(newest)
            export.rename(next_version(serving))
        move_in(draft, out, but=("serving", _STATE, self._name))
        for results in out.glob("tfma/*"):
            from rdi_tf.evaluation.tfma import point_tensorboard_at

            point_tensorboard_at(results)
        record.replace(out / self._name)
        discard(draft)


def kept_no_fix(folder: Path) -> bool:
    """Whether `folder` holds a finished run or fix whose guard refused every candidate."""
    record = Run(folder).record or Run(folder, DEBIAS_RECORD).record
    return not (record.get("guard") or {}).get("met", True)


def _versioned(path: Path) -> dict[str, Any]:
    if record := read_record(path):
        check_format_version(str(path), record.get("format_version"), FORMAT_VERSION)
    return record


def _is_copy_of(version: Path, export: Path) -> bool:
    """Whether `version` is as much of `export` as had reached a bucket before a kill."""
    names = [str(path.relative_to(version)) for path in version.rglob("*") if path.is_file()]
    return bool(names) and filecmp.cmpfiles(version, export, names, shallow=False)[0] == names
