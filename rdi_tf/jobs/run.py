"""The main job's entry: everything that can be checked in a moment is checked first.

Makes a run of another point on a finished run's trade-off curve, with no training.
"""

import dataclasses
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.evaluation.report.verdict import Wording
from rdi_tf.evaluation.results import read_results
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.run_folder import DRAFT, FACTS, RECORD, RECORDED, STRONGEST, SUMMARY
from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.jobs.tasks import Task
from rdi_tf.storage import files, fingerprints
from rdi_tf.storage import folders as output_folder
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.files import is_checkpoint
from rdi_tf.storage.folders import write_json
from rdi_tf.storage.versions import versions
from rdi_tf.training.cluster import Cluster


@dataclasses.dataclass(frozen=True)
class Outcome:
    """A finished run's tables, where its export is, and what the user should know of it."""

    metrics: pd.DataFrame
    changes: pd.DataFrame
    wording: Wording
    export: str
    remarks: list[str]
    summary: str


def run(kind: type[Task], settings: JobSettings, *, synthetic: bool = False) -> Outcome | None:
    """Trains or loads a base model, applies the method, evaluates both and exports.

    The same call goes on from wherever an earlier one stopped. A worker that is not the chief
    returns None.
    """
    cluster = Cluster(settings.strategy)
    with output_folder.claimed(settings.out, "run", read_only=not cluster.is_chief) as out:
        output_folder.check(out, settings.overwrite or run_folder.holds_a_run(out))
        settings = _with_local_base(settings)
        version = run_folder.format_version(out, settings.overwrite)
        settings = settings.as_of(version)
        task = kind(settings, version)
        inputs = fingerprints.of_settings(settings) | task.fingerprints()
        inputs["the dial"] = None  # So that a folder which `dial` made is not taken for this run.
        inputs["the backbone's folder"] = fingerprints.of_backbone(settings.backbone)
        task = task.with_splits(
            dataclasses.replace(task.splits, train=task.training_rows(settings))
        )
        progress = run_folder.progress(out, inputs, settings.overwrite)
        to_train = progress == "new" or (
            progress == "begun" and not (out / DRAFT / RECORD).exists()
        )
        if not cluster.is_chief:
            if to_train:
                _train_beside_chief(task, cluster, out / DRAFT if progress == "begun" else None)
            return None
        run_folder.tidy(out)
        if progress == "finished":
            return outcome_of(task, out, ["This run was already finished, so nothing was changed."])
        output_folder.create(out)
        if to_train:
            _fill_draft(task, cluster, out, inputs, progress == "new", synthetic)
        run_folder.finish(out)
        return outcome_of(task, out, settings.unused)


def _fill_draft(
    task: Task, cluster: Cluster, out: Path, inputs: dict[str, Any], new: bool, synthetic: bool
) -> None:
    from rdi_tf.scoring.beam import pipeline_options

    pipeline_options(task.settings.beam_options)
    with cluster.together():
        from rdi_tf.jobs.stages import Stages

        stages = Stages(task, out / DRAFT, cluster)
        if new:
            stages.load_start()  # Before an earlier draft goes: --base may be in it.
            run_folder.start(out, inputs)
        cluster.meet()
        stages.train()
    stages.conclude(inputs, synthetic)


def outcome_of(task: Task, out: Path, remarks: list[str]) -> Outcome:
    """Of the finished run in `out`."""
    if choice := read_record(out / RECORD)["guard"]:
        remarks = [*remarks, choice["summary"]]
    latest = max(versions(out / "serving"), default=1)
    metrics, changes = (read_results(out / f"{name}.csv") for name in ("metrics", "changes"))
    export = os.path.join(task.settings.out, "serving", str(latest))
    summary = path.read_text(encoding="utf-8") if (path := out / SUMMARY).is_file() else ""
    return Outcome(metrics, changes, task.wording, export, remarks, summary)


def _with_local_base(settings: JobSettings) -> JobSettings:
    if settings.base is None:
        return settings
    base = files.local(settings.base)
    if not (Path(base).is_file() or is_checkpoint(base)):
        raise InputError(
            f"{base}: no such file. --base takes a .keras model, or a Hugging Face classifier as "
            "hf://OWNER/NAME or a folder."
        )
    return dataclasses.replace(settings, base=base)


def _train_beside_chief(task: Task, cluster: Cluster, begun: Path | None) -> None:
    """Takes the chief's steps, in a private copy of its draft."""
    with cluster.together(), tempfile.TemporaryDirectory() as folder:
        from rdi_tf.jobs.stages import Stages

        if begun:
            shutil.copytree(begun, folder, dirs_exist_ok=True)
        cluster.meet()
        Stages(task, Path(folder), cluster).train()


_CARRIED = ("base.keras", STRONGEST, "intent.keras", "trade_off.csv")


def dial(
    kind: type[Task],
    settings_kind: type[JobSettings],
    source: str,
    strength: float,
    out: str,
    overwrite: bool,
) -> Outcome:
    """Evaluates and exports the run in `source` at `strength`, on the data that it was given."""
    if not 0 < strength <= 1:
        raise InputError(f"--strength is {strength}; it must be above 0 and at most 1.")
    earlier = Path(files.local(source))
    if not (record := read_record(earlier / RECORD)):
        raise InputError(f"{source}: this is not the folder of a finished run.")
    if not (earlier / STRONGEST).is_file():
        raise InputError(
            f"{source}: it has no {STRONGEST}. Only a guarded run that fine-tunes its base, "
            "without tying, has a dial."
        )
    version = run_folder.format_version(earlier, overwrite=False)
    changes = {"out": out, "overwrite": overwrite, "strategy": "one-device"}
    settings = settings_kind(**record["settings"] | changes).as_of(version)
    with output_folder.claimed(out, "run") as folder:
        output_folder.check(folder, overwrite)
        task = _task_of(kind, settings, record, source)
        inputs = record["inputs"] | {"the dial": strength}
        output_folder.create(folder)
        run_folder.start(folder, inputs)
        draft = folder / DRAFT
        for name in (name for name in _CARRIED if (earlier / name).is_file()):
            shutil.copyfile(earlier / name, draft / name)
        write_json(_facts(record, earlier, strength), draft / FACTS)

        from rdi_tf.jobs.stages import Stages

        stages = Stages(task, draft, Cluster(settings.strategy))
        stages.train()
        stages.conclude(inputs, record["synthetic"])
        run_folder.finish(folder)
        return outcome_of(task, folder, [])


def _task_of(kind: type[Task], settings: JobSettings, record: dict[str, Any], source: str) -> Task:
    try:
        task = kind(settings, record["format_version"])
    except InputError as error:
        raise InputError(f"{error} The dial reads the files that {source} names.") from error
    now = task.data_fingerprints()
    began = {name: record["inputs"].get(name) for name in now}
    if change := fingerprints.difference(began, now, "run"):
        raise InputError(f"{source}: {change}. Put it back.")
    return task


def _facts(record: dict[str, Any], earlier: Path, strength: float) -> dict[str, Any]:
    """What the stages before the dial would have noted."""
    weights = pd.read_csv(earlier / "weights.csv", keep_default_na=False)
    return {
        **{name: record[name] for name in (*RECORDED, "seconds")},
        "method": {name: value for name, value in record["method"].items() if name != "name"},
        "guard": {"budget": record["guard"]["budget"], "dial": strength},
        "weights": weights.to_numpy(object).tolist(),
    }
