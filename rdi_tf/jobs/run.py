"""The main job's entry: everything that can be checked in a moment is checked first."""

import dataclasses
import os
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from rdi_tf.data import files
from rdi_tf.data.documents import read_record
from rdi_tf.data.mirror import mirrored
from rdi_tf.errors import InputError
from rdi_tf.evaluation.results import read_results
from rdi_tf.evaluation.verdict import Wording
from rdi_tf.export.versions import versions
from rdi_tf.jobs import fingerprints, run_folder
from rdi_tf.jobs.cluster import Cluster
from rdi_tf.jobs.run_folder import DRAFT, RECORD
from rdi_tf.jobs.settings import JobSettings
from rdi_tf.jobs.task import Task
from rdi_tf.models.names import is_checkpoint


@dataclasses.dataclass(frozen=True)
class Outcome:
    """A finished run's tables, where its export is, and what the user should know of it."""

    metrics: pd.DataFrame
    changes: pd.DataFrame
    wording: Wording
    export: str
    remarks: list[str]


def run(settings: JobSettings, *, synthetic: bool = False) -> Outcome | None:
    """Trains or loads a base model, applies the method, evaluates both and exports.

    The same call goes on from wherever an earlier one stopped. A worker that is not the chief
    returns None.
    """
    cluster = Cluster(settings.strategy)
    with mirrored(settings.out) as out:
        run_folder.check(out, settings.overwrite, resumable=True)
        settings = _with_local_base(settings)
        task = Task.of(settings)
        inputs = fingerprints.of_settings(settings) | task.fingerprints()
        task.splits = dataclasses.replace(task.splits, train=task.training_rows(settings))
        progress = run_folder.progress(out, inputs, settings.overwrite)
        if not cluster.is_chief:
            if progress != "finished" and not (
                progress == "begun" and (out / DRAFT / RECORD).exists()
            ):
                _train_beside_chief(task, cluster, None if progress == "new" else out / DRAFT)
            return None
        if progress != "finished":
            run_folder.create(out)
            run_folder.tidy(out)

            from rdi_tf.evaluation.beam import pipeline_options

            pipeline_options(settings.beam_options)
            if progress == "new" or not (out / DRAFT / RECORD).exists():
                cluster.join()

                from rdi_tf.jobs.stages import Stages

                stages = Stages(task, out / DRAFT, cluster)
                if progress == "new":
                    stages.load_start()  # Before the earlier draft goes: --base may be in it.
                    run_folder.start(out, inputs)
                cluster.meet()
                stages.train()
                stages.conclude(inputs, synthetic)
            run_folder.finish(out)
        remarks = ["This run was already finished, so nothing was changed."] * (
            progress == "finished"
        )
        if choice := read_record(out / RECORD)["guard"]:
            remarks.append(choice["summary"])
        export = os.path.join(
            settings.out, "serving", str(max(versions(out / "serving"), default=1))
        )
        metrics, changes = (read_results(out / f"{n}.csv") for n in ("metrics", "changes"))
        return Outcome(metrics, changes, task.wording, export, remarks)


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
    cluster.join()

    from rdi_tf.jobs.stages import Stages

    with tempfile.TemporaryDirectory() as folder:
        if begun:
            shutil.copytree(begun, folder, dirs_exist_ok=True)
        cluster.meet()
        Stages(task, Path(folder), cluster).train()
