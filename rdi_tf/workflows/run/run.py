"""The main job's entry: everything that can be checked in a moment is checked first."""

import dataclasses
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.metrics.results import read_results
from rdi_tf.reports.verdict import Wording
from rdi_tf.storage import files, fingerprints, output_folder
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.hub import is_checkpoint
from rdi_tf.storage.versions import versions
from rdi_tf.training.cluster import Cluster
from rdi_tf.workflows.run import folder as run_folder
from rdi_tf.workflows.run.folder import DRAFT, RECORD, SUMMARY
from rdi_tf.workflows.run.settings import JobSettings
from rdi_tf.workflows.run.task import Task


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
    from rdi_tf.scoring.pipeline import pipeline_options

    pipeline_options(task.settings.beam_options)
    with cluster.together():
        from rdi_tf.workflows.run.stages import Stages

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
        from rdi_tf.workflows.run.stages import Stages

        if begun:
            shutil.copytree(begun, folder, dirs_exist_ok=True)
        cluster.meet()
        Stages(task, Path(folder), cluster).train()
