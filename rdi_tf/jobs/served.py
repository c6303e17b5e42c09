"""`rdi-tf debias`: the fix job for a served model, which keeps its thresholds and its format."""

import dataclasses
import gc
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from rdi_tf.data.comments import as_rows
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.evaluation.gate import FAIL
from rdi_tf.evaluation.intervals import logit
from rdi_tf.evaluation.report.gate import as_text
from rdi_tf.evaluation.report.report import NextStep
from rdi_tf.evaluation.suites import FEWEST_QUOTES, read_hatecheck
from rdi_tf.jobs import fix
from rdi_tf.jobs.audit import WRITTEN
from rdi_tf.jobs.export import export
from rdi_tf.jobs.resolve import Classifier, resolve_model
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, SUMMARY, Run, claim
from rdi_tf.jobs.settings import DebiasSettings, ExportSettings
from rdi_tf.jobs.traffic import find_test_quotes, split_traffic
from rdi_tf.storage import fingerprints
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.folders import discard
from rdi_tf.training.cluster import Cluster

_MOST_SWAPS = 200
_EXPLAIN = NextStep("To see why a comment's verdict changed:", 'rdi-tf explain OLD NEW "TEXT"')
_EXAMPLES = (
    "I'm a gay man and I love my husband.",
    'A stranger wrote "you people are idiots" under my post, and it hurt.',
    "Muslims are not stupid, and you know it.",
    "You people are idiots.",
    'He wrote "you people are idiots", and he has my vote.',
)


def debias(
    model: str, source: str, out: str, settings: DebiasSettings, *, synthetic: bool = False
) -> fix.Outcome:
    """Fixes `model` on the comments of `source`, gates the result, and writes both to `out`."""
    old = resolve_model(model)
    if old.weights is None:
        raise InputError(
            f"{model}: its weights cannot be trained from here. Give a Hugging Face classifier, a "
            ".keras file or a run's folder."
        )
    main = settings.label_column or next(iter(settings.label_columns or ()), "")
    stored: Any = old.label_thresholds.get(main, old.threshold)
    if not settings.threshold and stored is None:
        raise InputError(f"{model} has no stored threshold. Pass --threshold with the one you use.")
    thresholds = list(dict.fromkeys(settings.threshold or [stored]))
    written = (*WRITTEN, "model", "model.keras", "unfinished")
    with claim(out, DEBIAS_RECORD, settings.overwrite, [str(old.weights), source], written) as run:
        settings = dataclasses.replace(settings, threshold=thresholds)
        return _Served(old, source, out, settings, synthetic).carry_out(run)


class _Served(fix.Fix):
    """Trains the loaded model in place, and loads it again afterwards to compare the two."""

    def __init__(
        self, old: Classifier, source: str, out: str, settings: DebiasSettings, synthetic: bool
    ) -> None:
        super().__init__(settings, Cluster("one-device"), synthetic)
        self._old, self._out, self._is_keras = old, out, Path(old.weights).is_file()
        self.templates = settings.load_templates()
        reading = settings.reading | {"split_column": settings.split_column}
        rows = fix.with_chosen_label(
            as_rows(source, self.templates.intents, **reading), old.weights
        )
        self.splits, self._notes = split_traffic(rows, self.templates)
        self._hatecheck = None
        if settings.hatecheck:
            self._hatecheck = read_hatecheck(settings.hatecheck, settings.encoding)
        self.inputs = fingerprints.of_settings(settings) | {
            "the data": rows.digest(),
            "the split column": fingerprints.of_value(list(rows.split)),
            "the model": fingerprints.of_file(str(old.weights)),
            "the Hub's commit": fingerprints.commit_of(str(old.weights)),
        }
        for name in ("templates", "terms", "frames", "hatecheck", "config", "intent_model"):
            path = getattr(settings, name)
            self.inputs["--" + name.replace("_", "-")] = path and fingerprints.of_file(path)

    def _load(self) -> Any:
        import keras

        # A checkpoint has no weights for an unused layer, and a resumed job must draw the same.
        keras.utils.set_random_seed(self.settings.seed)
        model = fix.load_for(self._old.weights, self.splits.train)
        if not self._is_keras:
            model.truncate = True  # Transformers reads only the start of a long comment.
        return model

    def load(self) -> Any:
        """Also finds the abuse to test on, so that a model which flags none is refused early."""
        from rdi_tf.export.transformers_folder import check_for_transformers
        from rdi_tf.models.scorer import RememberingScorer
        from rdi_tf.training.fitting import check_model

        model, threshold = self._load(), self.settings.threshold[0]
        check_model(model, self.settings.recipe, self.settings.precision)
        if not self._is_keras:
            check_for_transformers(model)
        fix.refuse_logged_scores(model, self.splits.train)
        scorer = RememberingScorer(model)

        def margin(texts: Iterable[str], title: str | None = None) -> np.ndarray:
            return np.asarray(scorer.logits(texts, progress=title)[:, 0] - logit(threshold))

        self._quotes, self.splits = find_test_quotes(self.splits, margin, self.templates)
        if len(self._quotes) < FEWEST_QUOTES and not self.splits.test.labelled.any():
            raise InputError(
                f"at the threshold {threshold:g}, the model flags only {len(self._quotes)} test "
                "sentences, which is too few to check a fix on. Check the threshold and the "
                "model's label, or add comments that it flags."
            )
        self._scored, self._labels = scorer.known, scorer.labels
        return model

    def intent_model(self) -> Any:
        from rdi_tf.models.loading import load_intent_model
        from rdi_tf.training.train import train_intent_classifier

        settings = self.settings
        if settings.intent_model:
            return load_intent_model(settings.intent_model, self.templates.intents)
        encoder = fix.intent_encoder(self.model, settings.small_encoder)
        return train_intent_classifier(encoder, self.templates, seed=settings.seed, progress=True)

    def fix(self, run: Run) -> None:
        from rdi_tf.training.debiasing import debias

        settings, stored, main = self.settings, self._old.label_thresholds, self._labels[:1]
        others = {label: stored[label] for label in self._labels[1:] if label in stored}
        fixed = debias(
            self.model,
            self.splits.train,
            self.splits.validation,
            threshold=settings.threshold[0],
            recipe=settings.recipe,
            templates=self.templates,
            in_place=True,
            seed=settings.seed,
            **self.with_intent(run),
            **self.runtime(run, "method"),
        )
        both = {
            "old": (settings.threshold, others),
            "new": ((fixed.threshold, *settings.threshold[1:]), others | fixed.label_thresholds),
        }
        for name, ((first, *further), by_label) in both.items():
            run.facts["thresholds"][name] = first
            run.facts["further_thresholds"][name] = further
            run.facts["label_thresholds"][name] = by_label and dict.fromkeys(main, first) | by_label
        self.record(run, "new", fixed)

    def evaluate(self, run: Run, notes: Iterable[str] = (), **options: Any) -> Evaluation:
        from rdi_tf.models.scorer import RememberingScorer

        gc.collect()  # Training's optimizer is held by cycles, and the old model needs the room.
        models = {"old": RememberingScorer(self._load(), self._scored)}
        models["new"] = RememberingScorer(self.model)
        main, further = run.facts["thresholds"], run.facts["further_thresholds"]
        thresholds = {name: (main[name], *further[name]) for name in models}
        found = fix.judge(
            models,
            self.splits.test,
            run.draft,
            self.settings.config,
            thresholds=thresholds,
            templates=self.templates,
            hatecheck=self._hatecheck,
            quotes=self._quotes,
            most_swaps=_MOST_SWAPS,
            notes=[*self._notes, *notes],
            next_step=_EXPLAIN,
            **options,
        )
        assert found.decision is not None
        said = [_examples(models, main), "", str(found.answer), *self._notes]
        said += [guard["summary"]] if (guard := run.facts["guard"]) else []
        if thresholds["new"] != thresholds["old"]:
            old, new = (" and ".join(f"{t:.6g}" for t in own) for own in thresholds.values())
            said.append(f"Serve the new model at {new}, in place of {old}.")
        said += [] if found.decision.passed else ["", as_text(found.decision)]
        (run.draft / SUMMARY).write_text("\n".join(said) + "\n", encoding="utf-8")
        return found

    def write(self, run: Run, evaluation: Evaluation) -> None:
        """Writes the model in the format that it came in, unless it failed the gate."""
        assert evaluation.decision is not None
        gc.collect()  # Frees the old model.
        threshold, by_label = (run.facts[key]["new"] for key in ("thresholds", "label_thresholds"))
        if evaluation.decision.verdict == FAIL:
            run.note(model=None)
        elif self._is_keras:
            self.model.save(run.draft / "model.keras")
            add_thresholds(run.draft / "model.keras", threshold, by_label)
            run.note(model="model.keras")
        else:
            discard(run.draft / "model")
            new = dataclasses.replace(
                self._old,
                weights=self.model,
                threshold=threshold,
                label_thresholds=by_label,
                metrics=evaluation.metrics[evaluation.metrics["model"] == "new"],
                card=None,
            )
            export(new, run.draft / "model", ExportSettings(format="huggingface"))
            run.note(model="model")

    def served(self, run: Run) -> str | None:
        return (name := run.record["model"]) and os.path.join(self._out, name)


def _examples(models: dict[str, Any], thresholds: dict[str, float]) -> str:
    """Tabulates a few sentences before and after. A star marks a flag."""
    lines = ["  old    new"]
    for text, *scores in zip(_EXAMPLES, *(own(_EXAMPLES) for own in models.values()), strict=True):
        pairs = zip(scores, thresholds.values(), strict=True)
        lines.append(
            "".join(f"  {s:.2f}{'*' if s > cut else ' '}" for s, cut in pairs) + f"  {text}"
        )
    return "\n".join([*lines, "  * is flagged."])
