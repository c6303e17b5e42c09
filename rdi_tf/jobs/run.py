"""Runs the main job, or dials a finished one. Inputs are checked before any training starts."""

import dataclasses
import os
import shlex
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import Wording
from rdi_tf.evaluation.results import read_results
from rdi_tf.jobs.audit import WRITTEN
from rdi_tf.jobs.gate import rules_in
from rdi_tf.jobs.run_folder import RECIPE, STRONGEST, SUMMARY, Run
from rdi_tf.jobs.run_settings import JobSettings, Settings
from rdi_tf.jobs.tasks import Task, Toxicity
from rdi_tf.storage import files, fingerprints, folders
from rdi_tf.storage.files import is_checkpoint
from rdi_tf.storage.folders import versions
from rdi_tf.training.cluster import Cluster


@dataclasses.dataclass(frozen=True)
class Outcome:
    """A finished run's tables, where its export is, and what the user should know of it."""

    metrics: pd.DataFrame
    changes: pd.DataFrame
    wording: Wording
    export: str | None
    remarks: list[str]
    summary: str
    status: int


def run(kind: type[Task], settings: JobSettings, *, synthetic: bool = False) -> Outcome | None:
    """Trains or loads a base model, applies the method, evaluates both and exports.

    The same call goes on from wherever an earlier one stopped. A worker that is not the chief
    returns None.
    """
    cluster = Cluster(settings.strategy)
    with folders.claimed(
        settings.out, "run", settings.overwrite, read_only=not cluster.is_chief
    ) as out:
        run = Run(out)
        folders.check(out, settings.overwrite or run.exists)
        given = [settings.validation, settings.test, getattr(settings, "contrast", None)]
        given += [settings.train] if isinstance(settings.train, str) else settings.train
        folders.refuse_inputs_inside(out, given, (*WRITTEN, "weights.csv", "trade_off.csv"))
        task = kind(settings := _with_local_base(settings))
        inputs = fingerprints.of_settings(settings) | task.fingerprints()
        inputs["the dial"] = None  # So that a folder which `dial` made is not taken for this run.
        inputs["the backbone's folder"] = fingerprints.of_backbone(settings.backbone)
        inputs["the Hub's commit"] = fingerprints.commit_of(settings.base or settings.encoder)
        inputs[RECIPE] = settings.recipe.fingerprint
        rows = task.training_rows(settings)
        splits = task.splits if synthetic else task.splits.without_repeats()
        task = task.with_splits(dataclasses.replace(splits, train=rows))
        progress = run.progress(inputs, settings.overwrite)
        to_train = progress == "new" or (progress == "begun" and not run.is_whole)
        if not cluster.is_chief:
            if to_train:
                _train_beside_chief(task, cluster, run if progress == "begun" else None)
            return None
        run.tidy()
        if progress == "finished":
            return outcome_of(task, run, ["This run was already finished, so nothing was changed."])
        folders.create(out)
        if to_train:
            from rdi_tf.scoring.beam import pipeline_options

            pipeline_options(settings.beam_options)
            if config := getattr(settings, "config", None):
                rules_in(config)
            with cluster.together():
                from rdi_tf.jobs import stages

                # The model is loaded before an earlier draft goes, since --base may be in it.
                start = task.starting_model(settings) if progress == "new" else None
                if progress == "new":
                    run.begin(inputs)
                cluster.meet()
                stages.fill(run, task, cluster, start)
            stages.conclude(run, task, inputs, synthetic)
        run.finish()
        return outcome_of(task, run, settings.unused)


def _train_beside_chief(task: Task, cluster: Cluster, begun: Run | None) -> None:
    """Takes the chief's steps, in a private copy of its draft."""
    with cluster.together(), tempfile.TemporaryDirectory() as folder:
        from rdi_tf.jobs import stages

        own = Run(Path(folder))
        if begun:
            shutil.copytree(begun.draft, own.draft)
        cluster.meet()
        stages.fill(own, task, cluster)


def outcome_of(task: Task, run: Run, remarks: list[str]) -> Outcome:
    """Reads what the terminal shows of a finished run."""
    out = run.folder
    if choice := run.record["guard"]:
        remarks = [*remarks, choice["summary"]]
        if not choice.get("met", True) and (out / STRONGEST).is_file():
            remarks.append("rdi-tf dial keeps part of the fix all the same, with no training.")
    latest = max(versions(out / "serving"), default=1)
    metrics, changes = (read_results(out / f"{name}.csv") for name in ("metrics", "changes"))
    export = os.path.join(task.settings.out, "serving", str(latest))
    opening = next((p for p in (out / "report.md", out / SUMMARY) if p.is_file()), None)
    summary = opening.read_text(encoding="utf-8").removeprefix("## ") if opening else ""
    if status := run.record.get("status", 0):
        remarks = [*remarks, f"To see every check: rdi-tf gate {shlex.quote(task.settings.out)}"]
    return Outcome(
        metrics, changes, task.wording, None if status else export, remarks, summary, status
    )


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


def dial(source: str, share: float, out: str, overwrite: bool = False) -> Outcome:
    """Evaluates and exports the run in `source` with `share` of its fix, on the same data."""
    if not 0 < share <= 1:
        raise InputError(f"--share is {share}; it must be above 0 and at most 1.")
    earlier = Run(Path(files.local(source)))
    if not (record := earlier.record):
        raise InputError(f"{source}: this is not the folder of a finished run.")
    if not (earlier.folder / STRONGEST).is_file():
        raise InputError(
            f"{source}: it has no {STRONGEST}. Only a guarded run that fine-tunes its base has a "
            "dial."
        )
    changes = {"out": out, "overwrite": overwrite, "strategy": "one-device"}
    with folders.claimed(out, "run", overwrite) as folder:
        folders.check(folder, overwrite)
        try:
            task = Toxicity(Settings(**record["settings"] | changes))
        except InputError as error:
            raise InputError(f"{error} The dial reads the files that {source} names.") from error
        now = task.data_fingerprints()
        began = {name: record["inputs"].get(name) for name in now}
        if change := fingerprints.difference(began, now, "run"):
            raise InputError(f"{source}: {change}. Put it back.")

        from rdi_tf.jobs import stages

        task = task.with_splits(task.splits.without_repeats())
        folders.create(folder)
        run, inputs = Run(folder), record["inputs"] | {"the dial": share}
        run.begin(inputs)
        stages.fill_from(run, earlier, share)
        stages.conclude(run, task, inputs, record["synthetic"])
        run.finish()
        return outcome_of(task, run, [])
