"""The long part of a run of any task. A stage whose file is already there is not run again."""

import dataclasses
import importlib.metadata
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf._version import __version__
from rdi_tf.data.write import write_table
from rdi_tf.evaluation.choice import Choice
from rdi_tf.export.saved_model import export_saved_model
from rdi_tf.jobs import notes, steps
from rdi_tf.jobs.run_folder import FACTS, RECORD, RECORDED, STATE
from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.jobs.tasks import Task
from rdi_tf.models.ensemble import Ensemble
from rdi_tf.models.loading import load_model
from rdi_tf.models.logits import labels_of
from rdi_tf.models.scorer import Scorer
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.folders import staged, write_json
from rdi_tf.training import engine
from rdi_tf.training.cluster import Cluster
from rdi_tf.training.devices import chosen_precision, training_devices
from rdi_tf.training.dialling import dial
from rdi_tf.training.labels import label_thresholds

_PACKAGES = ("tensorflow-text", "keras", "keras-hub", "tensorflow-model-analysis")


class Stages:
    """Fills a run's `draft` folder. Each stage starts from the files of those before it."""

    def __init__(self, task: Task, draft: Path, cluster: Cluster) -> None:
        self._task, self._settings, self._draft = task, task.settings, draft
        self._cluster, self._since = cluster, time.monotonic()
        self._start: keras.Model | None = None
        self._facts: dict[str, Any] = {}
        self._validation_scores: dict[str, np.ndarray] = {}

    def load_start(self) -> keras.Model:
        """The model that the run starts from."""
        if self._start is None:
            self._start = steps.starting_model(self._task, self._settings)
        return self._start

    def train(self) -> None:
        """Writes `intent.keras`, `base.keras`, `weights.csv` and `model.keras`."""
        empty: dict[str, Any] = {
            "method": engine.objective(self._settings.recipe).get_config(),
            "thresholds": {},
            "label_thresholds": {},
            "intent_accuracy": None,
            "losses": {},
            "guard": None,
            "seconds": 0,
        }
        self._facts = empty | read_record(self._draft / FACTS)
        if not (self._facts["guard"] or {}).get("dial"):  # The dial trains nothing.
            self._say_device()
        if "precision" not in self._facts:
            self._facts["precision"] = self._precision()
        # The intent model comes first: it is short, and may need a download that could fail.
        if self._task.lacks_intent and not (self._draft / "intent.keras").exists():
            self._train_intent()
        if not (self._draft / "base.keras").exists():
            self._train_base()
        self._start = None
        if "weights" not in self._facts:
            self._validate_base()
        # The table is for people, and guards names that look like formulas. Training reads facts.
        columns = ["identity", "intent", "label", "weight"]
        write_table(
            pd.DataFrame(self._facts["weights"], columns=columns), self._draft / "weights.csv"
        )
        if (self._draft / "model.keras").exists():
            return
        if strength := (self._facts["guard"] or {}).get("dial"):
            self._save(dial(self._load("base"), self._load("strongest"), strength), "model")
        else:
            self._apply_method()

    def conclude(self, inputs: dict[str, Any], synthetic: bool) -> None:
        """Evaluates and exports. `run.json` comes last, and marks the draft as whole."""
        settings, task, draft, facts = self._settings, self._task, self._draft, self._facts
        name = settings.method if settings.recipe.trains else "base"
        models = {"base": self._load("base")}
        if name != "base":
            models[name] = self._load("model")
            self._set_thresholds(name, models[name])
        options: dict[str, Any] = {}
        if task.lacks_intent:
            options["intent_classifier"] = self._load("intent")
        if facts["guard"]:
            curve = pd.read_csv(draft / "trade_off.csv")
            choice = Choice(facts["guard"]["budget"], curve, facts["guard"].get("dial"))
            facts["guard"] |= {"met": choice.met, "summary": choice.summary}
            options["choice"] = choice
        evaluation = task.evaluate(
            models,
            draft,
            thresholds=facts["thresholds"] | facts["label_thresholds"],
            notes=notes.on_the_run(task, facts["intent_accuracy"], labels_of(models[name])),
            synthetic=synthetic,
            seed=settings.seed,
            beam_options=settings.beam_options,
            progress=True,
            **options,
        )
        shutil.rmtree(draft / "serving", ignore_errors=True)
        export_saved_model(
            models[name],
            draft / "serving",
            threshold=facts["thresholds"][name],
            text_feature=getattr(settings, "text_column", None),
            evaluation=evaluation,
            name=name,
            training=notes.on_the_training(task, options.get("choice")),
        )
        self._note()
        record = {
            "format_version": task.format_version,
            "settings": dataclasses.asdict(settings),
            "inputs": inputs,
            "method": {"name": settings.method, **facts["method"]},
            "synthetic": synthetic,
            "rows": {name: len(part) for name, part in vars(task.splits).items()},
            **{name: facts[name] for name in RECORDED},
            "device": facts.get("device"),
            "seconds": round(facts["seconds"]),
            "versions": {"rdi_tf": __version__, "tensorflow": tf.__version__}  # Of either build.
            | {name: importlib.metadata.version(name) for name in _PACKAGES},
        }
        write_json(record, draft / RECORD)

    def _train_intent(self) -> None:
        templates = self._task.templates
        model = steps.intent_model(self._task, self.load_start(), progress=True)
        if templates.has_reserved:
            accuracy = model.reserved_accuracy(templates, seed=self._settings.seed)
            self._facts["intent_accuracy"] = accuracy
        self._save(model, "intent")

    def _train_base(self) -> None:
        settings, train = self._settings, self._task.splits.train
        model, checkpoint = self.load_start(), self._draft / STATE / "base.npz"
        if settings.base is None:
            where = self._runtime(checkpoint, "Training base")
            self._facts["losses"]["base"] = steps.train_base(model, settings, train, where)
        self._save(model, "base")
        checkpoint.unlink(missing_ok=True)

    def _validate_base(self) -> None:
        task, validation = self._task, self._task.splits.validation
        scores = self._set_thresholds("base", self._load("base"))
        threshold = self._facts["thresholds"]["base"]
        self._facts["weights"] = []
        if self._settings.recipe.sample_weights:
            intent_of = self._load("intent").intent_of if task.lacks_intent else None
            weights = engine.sample_weights(
                validation, scores > threshold, task.templates, intent_of
            )
            self._facts["weights"] = weights.reset_index().to_numpy(object).tolist()
        self._note()

    def _apply_method(self) -> None:
        settings, task, recipe = self._settings, self._task, self._settings.recipe
        if not recipe.trains:
            self._save(self._load("base"), "model")
            return
        keras.utils.set_random_seed(settings.seed)
        cells = {tuple(cell): weight for *cell, weight in self._facts["weights"]}
        title = f"Training {'RDI' if settings.method == 'rdi' else settings.method}"
        model, trained = steps.apply_method(
            self._load("base"),
            task,
            settings,
            task.splits.train,
            pd.Series(cells, dtype=float),
            self._runtime(self._draft / STATE / "method.npz", title),
            guarded=self._cluster.is_chief,
            base_scores=self._validation_scores.get("base"),
        )
        if not self._cluster.is_chief:
            return
        self._facts["method"] = trained.method.get_config()
        self._facts["losses"][settings.method] = trained.losses
        if choice := trained.choice:
            self._facts["guard"] = {"budget": choice.budget}
            write_table(choice.curve, self._draft / "trade_off.csv")
            if choice.scores is not None and not recipe.ensemble:
                self._validation_scores[settings.method] = choice.scores
            kept = model.get_weights()
            model.set_weights(trained.strongest)
            if recipe.has_dial:
                self._save(model, "strongest")
            if not choice.met:
                self._save(model, "rejected")
                self._save(self._load("base"), "model")
                return
            model.set_weights(kept)
        self._save(Ensemble([self._load("base"), model]) if recipe.ensemble else model, "model")

    def _set_thresholds(self, name: str, model: keras.Model) -> np.ndarray:
        """Returns the main label's scores on the validation rows."""
        task, validation = self._task, self._task.splits.validation
        if (scores := self._validation_scores.get(name)) is None:
            scores = Scorer(model).label_scores(validation.text, progress=f"Validating {name}")
            self._validation_scores[name] = scores
        self._facts["thresholds"][name] = task.threshold(scores[:, 0])
        if cuts := label_thresholds(scores, validation, task.recall):
            self._facts["label_thresholds"][name] = cuts
        return scores[:, 0]

    def _precision(self) -> str:
        """Workers must all train alike, so they do not each time their own machine."""
        settings: JobSettings = self._settings
        if settings.precision != "auto" or settings.strategy == "multi-worker":
            return settings.without_auto().precision
        return chosen_precision("auto", self.load_start())

    def _say_device(self) -> None:
        devices = training_devices(self._cluster.strategy)
        print(f"Training on: {devices.name}.", *filter(None, [devices.warning]), file=sys.stderr)
        self._facts["device"] = devices.name

    def _runtime(self, checkpoint: Path, title: str) -> engine.Runtime:
        self._note()  # A resumed stage must find the precision that it began with.
        precision = self._facts["precision"]
        return steps.runtime(self._settings, precision, self._cluster, checkpoint, title)

    def _note(self) -> None:
        """Stores the facts. They must be there before the file that marks their stage as done."""
        now = time.monotonic()
        self._facts["seconds"] += now - self._since
        self._since = now
        write_json(self._facts, self._draft / FACTS)

    def _save(self, model: keras.Model, name: str) -> None:
        self._note()
        with staged(self._draft / f"{name}.keras") as draft:
            model.save(draft)

    def _load(self, name: str) -> Any:
        return load_model(self._draft / f"{name}.keras", compile=False)
