"""The one job behind `rdi-tf debias` and `rdi-tf run`: load, fix, measure, gate and write.

Inputs are checked before any framework is imported, so most imports here are late.
"""

import abc
import dataclasses
import importlib.metadata
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from rdi_tf._version import __version__
from rdi_tf.data.write import write_table
from rdi_tf.evaluation.catalog import Wording
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.evaluation import SUMMARY, Evaluation
from rdi_tf.evaluation.gate_config import check_gate
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.evaluation.results import read_results
from rdi_tf.jobs import flags
from rdi_tf.jobs.run_folder import INTENT, TRADE_OFF, Run
from rdi_tf.jobs.tasks import Task
from rdi_tf.storage import folders
from rdi_tf.storage.folders import versions
from rdi_tf.training.cluster import Cluster

if TYPE_CHECKING:
    from rdi_tf.training.debiasing import Debiased

_PACKAGES = ("tensorflow-text", "keras", "keras-hub", "tensorflow-model-analysis")


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What the terminal shows of a finished job: its tables, its verdict and its exit status.

    `export` is the path of the model to serve, if the gate allowed one.
    """

    metrics: pd.DataFrame
    changes: pd.DataFrame
    wording: Wording
    export: str | None
    remarks: list[str]
    summary: str
    status: int


class Fix(abc.ABC):
    """Fixes one model, in a folder from which a stopped job can resume.

    The task supplies the rows, the first model and the tests. A subclass says how thresholds are
    set, and how the result is written.

    Attributes:
        task: What is fixed.
        inputs: A fingerprint of all that decides the result, by the name that messages give it.
        model: What `load` returned, until the subclass lets go of it.
    """

    model: Any

    def __init__(
        self, task: Task, inputs: dict[str, Any], cluster: Cluster, synthetic: bool
    ) -> None:
        self.task, self.settings, self.inputs = task, task.settings, inputs
        self._cluster, self._synthetic = cluster, synthetic

    def carry_out(self, run: Run) -> Outcome:
        """Does whatever `run` still lacks."""
        settings = self.settings
        progress = run.progress(self.inputs, settings.overwrite)
        run.tidy()
        if progress == "finished":
            return self.outcome(run, ["This run was already finished, so nothing was changed."])
        folders.create(run.folder)
        if progress == "new" or not run.is_whole:
            from rdi_tf.scoring.beam import pipeline_options

            pipeline_options(settings.beam_options)
            config = getattr(settings, "config", None)
            check_gate(config, self.task.splits.test, self.task.templates)
            if progress == "begun":
                self.resume(run)
            with self._cluster.together():
                self.model = self.load()  # Before an earlier draft goes, since it may be in there.
                if progress == "new":
                    run.begin(self.inputs, settings.recipe.fingerprint)
                self._cluster.meet()
                self.train(run)
            self._conclude(run)
        run.finish()
        return self.outcome(run, [])

    def resume(self, run: Run) -> None:
        """Takes up the draft of a stopped job."""
        run.resume(self.settings.recipe.fingerprint)

    def load(self) -> Any:
        """Loads and checks the model that the job starts from."""
        return self.task.starting_model(self.settings)

    def train(self, run: Run) -> None:
        """Records how the job trains, then gets the intent model and trains the fix."""
        from rdi_tf.training.devices import chosen_precision, training_devices
        from rdi_tf.training.fitting import objective

        settings, recipe = self.settings, self.settings.recipe
        devices = training_devices(self._cluster.strategy)
        print(f"Training on: {devices.name}.", *filter(None, [devices.warning]), file=sys.stderr)
        if "precision" not in run.facts:  # A resumed job keeps the precision that it began with.
            run.note(precision=chosen_precision(settings.shared_precision, self.model))
        method = {"name": settings.method, **objective(recipe).get_config()}
        run.note(device=devices.name, method=method, recipe=dataclasses.asdict(recipe))

        def intent(path: Path) -> None:
            model, templates = self.task.intent_model(self.model, True), self.task.templates
            if templates.has_reserved:
                run.facts["intent_accuracy"] = model.reserved_accuracy(
                    templates, seed=settings.seed
                )
            model.save(path)

        # The intent model comes first: it is quick, and may need a download that could fail.
        if self.task.lacks_intent:
            run.cached(INTENT, intent)
        self.fix(run)

    def runtime(self, run: Run, stage: str) -> dict[str, Any]:
        """The arguments of `train` and `debias` that say how and where a stage runs."""
        from rdi_tf.training.checkpoint import Checkpoint

        seconds = self.settings.checkpoint_seconds if self._cluster.is_chief else None
        return {
            "checkpoint": Checkpoint(run.state / f"{stage}.npz", seconds),
            "precision": run.facts["precision"],
            "strategy": self._cluster.strategy,
            "progress": True,
        }

    def debias(self, run: Run, model: Any, name: str, **options: Any) -> "Debiased":
        """Fixes `model`, and stores the losses, under `name`, and the guard's choice."""
        options |= self.runtime(run, "method")
        if self.task.splits.validation.labelled.any():  # Only the sample weights need an intent.
            options |= self._with_intent(run)
        fixed = self.task.fix(model, self.settings, self.task.splits.train, **options)
        if self.settings.recipe.trains:
            run.facts["losses"][name] = fixed.losses
        run.note(guard=fixed.choice and {"budget": fixed.choice.budget})
        if fixed.choice:
            write_table(fixed.choice.curve, run.draft / TRADE_OFF)
        return fixed

    def _with_intent(self, run: Run) -> dict[str, Any]:
        """Loads any intent model, in bfloat16 if the job may use that."""
        from rdi_tf.training.devices import chosen_precision

        if not self.task.lacks_intent:
            return {}
        model = run.load(INTENT)
        if chosen_precision(self.settings.shared_precision, model) == "mixed_bfloat16":
            model = model.with_dtype("mixed_bfloat16")
        return {"intent_classifier": model}

    def _conclude(self, run: Run) -> None:
        """Measures and gates the models, writes what the verdict allows, and seals the draft."""
        import tensorflow as tf

        settings, facts, (models, notes) = self.settings, run.facts, self.models(run)
        options = self._with_intent(run)  # After the models, whose loading is the peak of memory.
        if guard := facts["guard"]:
            choice = Choice(guard["budget"], pd.read_csv(run.draft / TRADE_OFF), guard.get("dial"))
            guard |= {"met": choice.met, "summary": choice.summary}
            options["choice"] = choice
        if any(facts["label_thresholds"].values()):
            options["label_thresholds"] = facts["label_thresholds"]
        notes = [*self.task.notes, *notes, *([INTENT_CAVEAT] if self.task.lacks_intent else [])]
        if (accuracy := facts["intent_accuracy"]) is not None:
            notes.append(f"On unseen template sentences it is right {accuracy:.1%} of the time.")
        further = facts["further_thresholds"]
        evaluation = self.task.evaluate(
            models,
            run.draft,
            thresholds={
                name: (cut, *further[name]) if further.get(name) else cut
                for name, cut in facts["thresholds"].items()
            },
            notes=notes,
            synthetic=self._synthetic,
            seed=settings.seed,
            tfma=not settings.no_tfma,
            beam_options=settings.beam_options,
            progress=True,
            **options,
        )
        run.note(status=evaluation.decision.status if evaluation.decision else 0)
        self.write(run, models, evaluation)
        run.note()
        run.seal(
            {
                "settings": flags.recorded(settings),
                "inputs": self.inputs,
                "synthetic": self._synthetic,
                "rows": {name: len(part) for name, part in self.task.splits.parts.items()},
                **facts,
                "seconds": round(facts["seconds"]),
                # TensorFlow's package has several names, so the module is asked.
                "versions": {"rdi_tf": __version__, "tensorflow": tf.__version__}
                | {name: importlib.metadata.version(name) for name in _PACKAGES},
            }
        )

    def outcome(self, run: Run, remarks: list[str]) -> Outcome:
        """Reads a finished job's results from its folder."""
        out = run.folder
        metrics, changes = (read_results(out / f"{name}.csv") for name in ("metrics", "changes"))
        summary = (out / SUMMARY).read_text(encoding="utf-8") if (out / SUMMARY).is_file() else ""
        status, latest = run.record.get("status", 0), max(versions(out / "serving"), default=1)
        model = run.record.get("model", None if status else f"serving/{latest}")
        export = model and os.path.join(run.address, model)
        if rejected := run.record.get("rejected"):
            remarks = [*remarks, f"To look into it, the model is in {run.address}/{rejected}."]
        if kept := run.record.get("kept"):
            remarks = [*remarks, f"The earlier model is still in {run.address}/{kept}."]
        return Outcome(metrics, changes, self.task.wording, export, remarks, summary, status)

    @abc.abstractmethod
    def fix(self, run: Run) -> None:
        """Calls `self.debias`, and notes the thresholds of the old and the new model."""

    @abc.abstractmethod
    def models(self, run: Run) -> tuple[dict[str, Any], list[str]]:
        """Returns the old and the new model by name, and notes on them for the report."""

    @abc.abstractmethod
    def write(self, run: Run, models: dict[str, Any], evaluation: Evaluation) -> None:
        """Writes the new model into the draft, if the verdict allows it."""
