"""Reads and writes a run's folder. Nothing that it held is touched until the new run is whole."""

import contextlib
import filecmp
import functools
import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rdi_tf.defaults import EVENT_FILE
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.evaluation.evaluation import SUMMARY, remove_tfma_output
from rdi_tf.evaluation.report.gate import FILES
from rdi_tf.evaluation.review import EFFECTS
from rdi_tf.evaluation.review_sheets import SHEET, keep_filled_sheet
from rdi_tf.storage import folders
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.fingerprints import difference
from rdi_tf.storage.folders import discard, move_in, new_version, staged, versions, write_json

FORMAT_VERSION = 3
RECORD, DEBIAS_RECORD = "run.json", "debias.json"
FIRST_WINDOW, TRADE_OFF = "first_window.csv", "trade_off.csv"
STRONGEST, INTENT = "strongest.keras", "intent.keras"
_STATE = "state"
_OF_THE_FIX = (STRONGEST, "rejected.keras", TRADE_OFF)
# What `gate` and `review` may add to a finished job, and so is stale beside another.
_ADDED = ("gate.html", EFFECTS, *FILES)
# What an audit, or a run of release 0.2, may have written. Their records list no files.
_OF_ANY_JOB = (SUMMARY, "errors.csv", "changed.csv", *_ADDED)
_OF_A_RUN = (*_OF_THE_FIX, INTENT, FIRST_WINDOW, "nearest.csv")
# The fields of a fix's record that name a model. A `kept` one is an earlier fix's.
_ROLES = ("model", "rejected", "kept")
_MODELS = ("model", "rejected", "previous")
_OF_AN_AUDIT = (
    "priorities.csv", "correlations.csv", "swaps.csv", "drift.csv", "contrast_scores.csv",
    "audit.json",
)  # fmt: skip


@contextlib.contextmanager
def claim(
    out: str,
    record_name: str,
    overwrite: bool,
    inputs: Iterable[str | None] = (),
    written: Iterable[str] = (),
    *,
    read_only: bool = False,
) -> Iterator["Run"]:
    """Yields the run in `out`, and keeps other jobs out of that folder.

    Raises:
        InputError: If the folder holds other files or another command's record, or if one of the
            `inputs` would be replaced by one of the files that are `written` there.
    """
    with folders.claimed(out, "run", overwrite, read_only=read_only) as folder:
        if (held := _record_in(folder)) not in (None, record_name):
            raise InputError(
                f"{out}: the folder holds the results of rdi-tf {Path(str(held)).stem}, which "
                "another command may not replace. Choose another --out."
            )
        run = Run(folder, record_name, out)
        folders.check(folder, overwrite or run.exists)
        folders.refuse_inputs_inside(folder, inputs, written)
        if overwrite and not run.is_whole:
            _refuse_foreign_models(run, written)
        yield run


def _refuse_foreign_models(run: "Run", written: Iterable[str]) -> None:
    """Refuses to replace a model, or a folder called `unfinished`, that no job wrote."""
    record, names = run.record, {"model.keras"}
    if "rejected" in written:
        names = {name + suffix for name in _MODELS for suffix in ("", ".keras")}
    own = names.copy() if _record_in(run.folder) == RECORD else set(map(record.get, _ROLES))
    if not (record or run.state.exists()) and any(run.draft.glob("[!.]*")):
        names.add(run.draft.name)
    if foreign := (names - own).intersection(folders.names_in(run.address)):
        raise InputError(
            f"{run.address}: it holds {min(foreign)!r}, which no job of rdi-tf wrote, and "
            "--overwrite would replace it. Move it, or choose another --out."
        )


class Run:
    """A run's folder. A new run is built in `draft`, and `finish` moves it into place.

    A folder has one record: `run.json`, or `debias.json` if `rdi-tf debias` wrote it.
    """

    def __init__(self, folder: Path, record_name: str = RECORD, address: str = "") -> None:
        self._name, self.address = record_name, address  # The latter is --out, as it was given.
        self.folder, self.draft = folder, folder / "unfinished"
        self.state = self.draft / _STATE
        self._since = time.monotonic()

    @property
    def record(self) -> dict[str, Any]:
        """The finished run's record, or an empty dict."""
        return record_of(self.folder)

    @property
    def _started(self) -> dict[str, Any]:
        return _read(self.state / "started.json")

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
        names = list(self.record.get("thresholds", ()))
        if place is None or not names or file == self.record.get("kept"):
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
        change = difference(record["inputs"], inputs, "run")
        if started and record["format_version"] == 1:
            change = "an earlier release began this run, with a recipe that is gone"
        if change and not overwrite:
            raise InputError(
                f"{self.folder}: the folder is not empty, and {change}. Put it back, choose "
                "another --out, or pass --overwrite."
            )
        return "new" if change else "begun" if started else "finished"

    def begin(self, inputs: dict[str, Any], recipe: str) -> None:
        """Makes an empty draft, in place of any other run's. `recipe` is a fingerprint."""
        discard(self.draft)
        with staged(self.draft) as draft:
            record = {"format_version": FORMAT_VERSION, "inputs": inputs, "recipe": recipe}
            write_json(record, draft / _STATE / "started.json")

    def resume(self, recipe: str) -> None:
        """Drops the draft's fix, and keeps its base, if a release with another recipe began it."""
        if (started := self._started).get("recipe") != recipe:
            for name in (*_OF_THE_FIX, "model.keras", "state/method.npz", "state/states.sqlite"):
                (self.draft / name).unlink(missing_ok=True)
            forget_fingerprint(self.state / "base.npz")
            started |= {"format_version": FORMAT_VERSION, "recipe": recipe}
            write_json(started, self.state / "started.json")

    def tidy(self) -> None:
        """Removes the half-written files that a kill leaves."""
        for folder in [*self.folder.glob(".writing-*"), *self.draft.glob("**/.writing-*")]:
            shutil.rmtree(folder, ignore_errors=True)
        if not self._started:
            discard(self.draft)

    @functools.cached_property
    def facts(self) -> dict[str, Any]:
        """What the stages so far have found. `note` stores changes."""
        by_model = ("thresholds", "further_thresholds", "label_thresholds", "losses")
        empty: dict[str, Any] = {name: {} for name in by_model} | {"seconds": 0}
        unknown = dict.fromkeys(("method", "recipe", "intent_accuracy", "guard", "device"))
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

    def load(self, name: str) -> Any:
        """Loads a model from the draft."""
        from rdi_tf.models.loading import load_model

        return load_model(self.draft / name, compile=False)

    def seal(self, record: dict[str, Any]) -> None:
        """Writes the draft's record, which marks it as whole."""
        write_json({"format_version": FORMAT_VERSION, **record}, self.draft / self._name)

    def finish(self) -> None:
        """Moves the draft's files into the folder. After a kill, calling it again moves the rest.

        An earlier export stays, since a server may be using it: the new one takes the next number.
        """
        out, draft, serving = self.folder, self.draft, self.folder / "serving"
        # Nothing is sent to a bucket from here on until all is in place, so its draft stays whole.
        if not (record := self.state / self._name).exists():
            write_json(self._clear_for(read_record(draft / self._name)), record)
        if (export := draft / "serving/1").exists():
            serving.mkdir(exist_ok=True)
            if (found := versions(serving)) and _is_copy_of(newest := found[max(found)], export):
                shutil.rmtree(newest)
            export.rename(new_version(serving))
        move_in(draft, out, but=("serving", _STATE, self._name))
        for event in list(out.glob(f"tfma/*/{EVENT_FILE}")):
            from rdi_tf.evaluation.tfma import point_tensorboard_at

            point_tensorboard_at(event.parent)
        record.replace(out / self._name)
        discard(draft)

    def _clear_for(self, new: dict[str, Any]) -> dict[str, Any]:
        """Removes what the earlier job wrote, but for its model if the `new` one may yet fail.

        Returns the record `new`, with that model as `kept`, and with the job's `files`.
        """
        out, old, earlier, last = self.folder, self.record, self._earlier_files(), None
        if to_review := (self.draft / SHEET).exists():
            keep_filled_sheet(out)
        if new.get("status") or to_review:
            last = (old.get("status") and old.get("kept")) or old.get("model") or old.get("kept")
        kept = set_aside(out, last, new.get("model"))
        for name in earlier:
            if Path(name).parts[0] not in (kept, "tfma", SHEET):  # People type in the last.
                (out / name).unlink(missing_ok=True)
                for folder in Path(name).parents[:-1]:
                    with contextlib.suppress(OSError):
                        (out / folder).rmdir()
        remove_tfma_output(out)
        own = [name for name in earlier if Path(name).parts[0] == last]
        others = ("serving", _STATE, self._name)
        own += [name for name in _files_in(self.draft) if Path(name).parts[0] not in others]
        return new | {"files": sorted(set(own)), "kept": kept}

    def _earlier_files(self) -> list[str]:
        """Lists the files that the job or the audit in the folder may have written."""
        out, old = self.folder, self.record
        found = [*_OF_ANY_JOB, *_OF_AN_AUDIT] if (out / "audit.json").exists() else []
        if not old:
            return found
        models = list(filter(None, map(old.get, _ROLES)))
        found += [*_ADDED, *(model for model in models if (out / model).is_file())]
        if "files" not in old:
            inside = [f"{model}/{name}" for model in models for name in _files_in(out / model)]
            return [*found, *_OF_ANY_JOB, *_OF_A_RUN, *inside]
        for name in old["files"]:
            top, _, rest = name.partition("/")
            # A model's folder may have been renamed since.
            renamed = [f"{model}/{rest}" for model in models if (out / model).is_dir()]
            found += renamed if top in _MODELS else [name]
        return found


def _files_in(folder: Path) -> list[str]:
    return [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]


def set_aside(folder: Path, kept: str | None, needed: str | None) -> str | None:
    """Renames the model `kept` to `previous` if another has `needed` its name. Returns its name."""
    if kept is None or kept != needed:
        return kept
    target = (folder / kept).with_stem("previous")
    if (folder / kept).exists():  # It is gone if a job was killed just after this.
        shutil.rmtree(target, ignore_errors=True)
        (folder / kept).replace(target)
    return target.name


def record_of(folder: Path) -> dict[str, Any]:
    """Returns the record of the finished run or fix in `folder`, or an empty dict."""
    return _read(folder / name) if (name := _record_in(folder)) else {}


def _record_in(folder: Path) -> str | None:
    # Release 0.2 let a run overwrite a fix and leave its record, so of two, the run's is current.
    return next((name for name in (RECORD, DEBIAS_RECORD) if (folder / name).is_file()), None)


def kept_no_fix(folder: Path) -> bool:
    """Whether `folder` holds a finished run or fix whose guard refused every candidate."""
    return not (record_of(folder).get("guard") or {}).get("met", True)


def _read(path: Path) -> dict[str, Any]:
    """Reads a record of any known version, with its inputs as the present one would hold them."""
    if record := read_record(path):
        check_format_version(str(path), version := record.get("format_version"), FORMAT_VERSION)
        if version != FORMAT_VERSION and "inputs" in record:
            record["inputs"] = migrated(record["inputs"], version)
    return record


# What versions 1 and 2 stored for a flag that was not given. Such a flag is now stored as null.
_NOT_GIVEN: dict[str, list[float]] = {
    "steps": [300], "rdi_steps": [300], "rdi_learning_rate": [1e-4], "rdi_frozen": [0.2, 0.75],
}  # fmt: skip


def migrated(inputs: dict[str, Any], version: Any) -> dict[str, Any]:
    """Converts the inputs of an earlier version, and drops those that cannot be compared."""
    dropped = {name for name, values in _NOT_GIVEN.items() if inputs.get(name) in values}
    dropped.add("the recipe")
    if version == 1:  # It resolved these settings, and digested pairs, in another way.
        dropped |= {"precision", "frozen", "rdi_frozen"}
        if "document_pronouns" in inputs:
            dropped |= {"the train data", "the validation data", "the test data"}
    kept = {name: value for name, value in inputs.items() if name not in dropped}
    return kept | ({"threshold": [kept["threshold"]]} if "threshold" in kept else {})


def forget_fingerprint(checkpoint: Path) -> None:
    """Lets a base model's training resume in a release that computes fingerprints differently."""
    if checkpoint.is_file():
        with np.load(checkpoint) as stored, staged(checkpoint) as draft:
            head, sizes = json.loads(str(stored["head"]))
            head.pop("fingerprint", None)
            np.savez(draft, **{**stored, "head": json.dumps([head, sizes])})


def _is_copy_of(version: Path, export: Path) -> bool:
    """Whether `version` is as much of `export` as had reached a bucket before a kill."""
    names = [str(path.relative_to(version)) for path in version.rglob("*") if path.is_file()]
    return bool(names) and filecmp.cmpfiles(version, export, names, shallow=False)[0] == names
