"""Makes a run of another point on a finished run's trade-off curve, with no training."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.storage import files, fingerprints, output_folder
from rdi_tf.storage.atomic import write_json
from rdi_tf.storage.documents import read_record
from rdi_tf.training.cluster import Cluster
from rdi_tf.workflows.run import folder as run_folder
from rdi_tf.workflows.run.folder import DRAFT, FACTS, RECORD, RECORDED, STRONGEST
from rdi_tf.workflows.run.run import Outcome, outcome_of
from rdi_tf.workflows.run.settings import JobSettings
from rdi_tf.workflows.run.task import Task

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

        from rdi_tf.workflows.run.stages import Stages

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
