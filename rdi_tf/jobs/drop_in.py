"""Fixes a served model, measures it against its old self, and writes it if the gate allows."""

import dataclasses
import gc
import math
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd

from rdi_tf._version import __version__
from rdi_tf.counterfactuals.everyday import find_quotes
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import OTHER_LABELS
from rdi_tf.evaluation.compare import compare
from rdi_tf.evaluation.evaluation import Evaluation, with_next_step
from rdi_tf.evaluation.gate import FAIL
from rdi_tf.evaluation.intervals import logit
from rdi_tf.evaluation.measure import measure
from rdi_tf.evaluation.report.gate import answer, as_text
from rdi_tf.evaluation.report.report import NextStep
from rdi_tf.evaluation.results import ALL
from rdi_tf.evaluation.suites import FEWEST_QUOTES, Suite
from rdi_tf.export.transformers_folder import check_for_transformers
from rdi_tf.jobs.export import export
from rdi_tf.jobs.gate import gate_folder, rules_in
from rdi_tf.jobs.run_folder import SUMMARY, Run
from rdi_tf.jobs.settings import DebiasSettings, ExportSettings
from rdi_tf.models.loading import load_text_model
from rdi_tf.models.logits import for_labels, labels_of
from rdi_tf.models.scorer import RememberingScorer, Scorer
from rdi_tf.models.upper import trained_part
from rdi_tf.storage import files
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.folders import discard
from rdi_tf.training.checkpoint import Checkpoint
from rdi_tf.training.debiasing import debias
from rdi_tf.training.fitting import check_model
from rdi_tf.training.recipes import Recipe

_TEST_SHARE, _MOST_SWAPS = 0.2, 200
_MOST_TEST_ROWS = {False: 1000, True: 6000}  # With labels, the gate needs more to judge groups.
_TIMED_ROWS = 64
_ENOUGH_QUOTES, _MOST_POOLS = 50, 4
# The work of a fix, in real comments: for each real row of a step, and for each test row. Written
# sentences, swaps and probes are included. A layer passes over that work about so many times.
_PER_TRAINED_ROW, _PER_TEST_ROW = 1.5, 3.0
_FROZEN_PASSES, _TRAINED_PASSES = 0.45, 2.1
_EXAMPLES = (
    "I'm a gay man and I love my husband.",
    'A stranger wrote "you people are idiots" under my post, and it hurt.',
    "Muslims are not stupid, and you know it.",
    "You people are idiots.",
    'He wrote "you people are idiots", and he has my vote.',
)


class _Version(RememberingScorer):
    """Scores with one set of a model's weights, and remembers what it has scored."""

    def __init__(self, part: keras.Model) -> None:
        super().__init__(part)
        self._part, self._weights = part, part.get_weights()

    def restore(self) -> None:
        """Gives the model these weights."""
        self._part.set_weights(self._weights)

    def logits(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` logits."""
        self.restore()
        return super().logits(texts, batch_size, progress)


class DropIn:
    """One fix. The constructor loads the model and the gate, so that a fault in either is early."""

    def __init__(
        self,
        weights: Any,
        rows: Examples,
        templates: Templates,
        settings: DebiasSettings,
        hatecheck: Suite | None,
    ) -> None:
        assert settings.threshold is not None
        self._templates, self._settings, self._hatecheck = templates, settings, hatecheck
        self._threshold, self._is_keras = settings.threshold, Path(weights).is_file()
        rules_in(settings.config)
        self._model = load_text_model(weights)
        if not files.split_label(str(weights))[1]:
            self._model = for_labels(self._model, rows.labels_among(labels_of(self._model)))
        else:
            rows = dataclasses.replace(rows, label_column="")
        check_model(self._model, Recipe.named("rdi"), settings.precision)
        if not self._is_keras:
            check_for_transformers(self._model)
            self._origin, self._model.truncate = str(weights), True  # As Transformers reads it.
        share = min(_TEST_SHARE, _MOST_TEST_ROWS[bool(rows.labelled.any())] / len(rows))
        self._train, self._test = rows.hold_out(share, "test")

    def fill(self, run: Run, recipe: Recipe, out: str) -> dict[str, Any]:
        """Trains, measures and gates in the run's draft, and returns the facts for its record."""
        settings, began = self._settings, time.monotonic()
        states = None if files.is_remote(out) else run.state / "states.sqlite"
        part = trained_part(self._model, recipe.frozen, states)
        old = _Version(part)
        self._estimate(part, recipe)
        quotes = self._test_quotes(old)
        fixed = debias(
            self._model,
            self._train,
            threshold=self._threshold,
            recipe=recipe,
            templates=self._templates,
            in_place=True,
            precision=settings.precision,
            checkpoint=Checkpoint(run.state / "method.npz", settings.checkpoint_seconds),
            states=states,
            seed=settings.seed,
            progress=True,
        )
        new = _Version(part)
        thresholds = {"old": self._threshold, "new": fixed.threshold}
        evaluation = self._measure(old, new, thresholds, quotes, fixed.choice).save(run.draft)
        decision = gate_folder(run.draft, settings.config, fixed.choice)
        said = [_examples(old, new, thresholds), "", str(answer(decision, compare(evaluation)))]
        said += [fixed.choice.summary] if fixed.choice else []
        said += [] if decision.passed else ["", as_text(decision)]
        new.restore()
        del old, new  # Each holds a copy of the weights, and writing needs the room.
        name = None if decision.verdict == FAIL else self._write(run, fixed.threshold)
        (run.draft / SUMMARY).write_text("\n".join(said) + "\n", encoding="utf-8")
        return {
            "settings": dataclasses.asdict(settings),
            "recipe": dataclasses.asdict(recipe),
            "thresholds": thresholds,
            "guard": fixed.choice and {"met": fixed.choice.met, "summary": fixed.choice.summary},
            "model": name,
            "status": decision.status,
            "losses": fixed.losses,
            "seconds": round(time.monotonic() - began),
            "versions": {"rdi_tf": __version__},
        }

    def _estimate(self, part: keras.Model, recipe: Recipe) -> None:
        """Times the whole model on a few comments, and says how long the job should take."""
        scorer, texts = Scorer(self._model), list(self._test.text[:_TIMED_ROWS])
        scorer(texts[:1])
        began = time.monotonic()
        scorer(texts)
        each = (time.monotonic() - began) / len(texts)
        frozen = 0 if part is self._model else part.cache.layers / self._model.backbone.num_layers
        work = _PER_TRAINED_ROW * recipe.steps * recipe.batch_size + _PER_TEST_ROW * len(self._test)
        passes = work * (frozen * _FROZEN_PASSES + (1 - frozen) * _TRAINED_PASSES)
        print(f"This should take about {math.ceil(each * passes / 60)} min.", file=sys.stderr)

    def _test_quotes(self, old: _Version) -> list[str]:
        """Finds the held-out abuse that the fix is tested on.

        Where little is flagged, more comments are taken from the training rows to look in.
        """
        cut, pool = logit(self._threshold), self._test
        quotes: list[str] = []
        for turn in range(_MOST_POOLS):
            if turn:
                share = min(_TEST_SHARE, len(self._test) / len(self._train))
                self._train, pool = self._train.hold_out(share, f"quotes {turn}")
            near = old.logits(pool.text, progress="Reading held-out comments")[:, 0] > cut - 1
            suspect = pool.text[near & (pool.positive | ~pool.labelled)]
            quotes += find_quotes(
                suspect, lambda texts: old.logits(texts)[:, 0] - cut, self._templates
            )
            if len(quotes) >= _ENOUGH_QUOTES:
                break
        if len(quotes) < FEWEST_QUOTES and not self._test.labelled.any():
            raise InputError(
                f"at the threshold {self._threshold:g}, the model flags only {len(quotes)} test "
                "sentences, which is too few to check a fix on. Check the threshold and the "
                "model's label, or add comments that it flags."
            )
        return quotes

    def _measure(
        self,
        old: _Version,
        new: _Version,
        thresholds: dict[str, float],
        quotes: list[str],
        choice: Any,
    ) -> Evaluation:
        test, cut = self._test, logit(self._threshold)
        before, after = (model.logits(test.text, progress="Testing") for model in (old, new))
        flips = ((before > cut) != (after > cut))[:, 1:].mean(axis=0)
        held = ", ".join(f"{n} {share:.1%}" for n, share in zip(old.labels[1:], flips, strict=True))
        notes = [f"Verdicts changed on the other labels, at the same threshold: {held}."]
        found = measure(
            {"old": old, "new": new},
            test,
            thresholds=thresholds,
            templates=self._templates,
            hatecheck=self._hatecheck,
            quotes=quotes,
            most_swaps=_MOST_SWAPS,
            choice=choice,
            notes=notes if held else [],
            seed=self._settings.seed,
            progress=True,
        )
        if held and len(test.label_names) < 2:
            keys = {"identity": ALL, "intent": ALL, "metric": OTHER_LABELS, "n": len(test)}
            rows = pd.DataFrame({"model": ["old", "new"], "value": [0, flips.max()], **keys})
            found = dataclasses.replace(found, metrics=pd.concat([found.metrics, rows]))
        step = NextStep("To see why a comment's verdict changed:", 'rdi-tf explain OLD NEW "TEXT"')
        return with_next_step(found, step)

    def _write(self, run: Run, threshold: float) -> str:
        """Writes the model in the format that it came in, and returns its name."""
        gc.collect()  # The optimizer is held by cycles.
        if self._is_keras:
            self._model.save(run.draft / "model.keras")
            add_thresholds(run.draft / "model.keras", threshold, {})
            return "model.keras"
        discard(run.draft / "model")
        settings = ExportSettings(format="huggingface", threshold=threshold)
        export(self._model, run.draft / "model", settings, self._origin)
        return "model"


def _examples(old: Scorer, new: Scorer, thresholds: dict[str, float]) -> str:
    """Tabulates a few sentences before and after. A star marks a flag."""
    lines = ["  old    new"]
    for text, *scores in zip(_EXAMPLES, old(_EXAMPLES), new(_EXAMPLES), strict=True):
        pairs = zip(scores, thresholds.values(), strict=True)
        lines.append(
            "".join(f"  {s:.2f}{'*' if s > cut else ' '}" for s, cut in pairs) + f"  {text}"
        )
    return "\n".join([*lines, "  * is flagged."])
