"""The job of `rdi-tf debias`: checks its inputs, and keeps its folder so that it can resume."""

import dataclasses
import re
import shutil
from pathlib import Path

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import sample_rows
from rdi_tf.errors import InputError
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, RECIPE, RECORD, SUMMARY, Run
from rdi_tf.jobs.settings import DebiasSettings
from rdi_tf.storage import fingerprints, folders
from rdi_tf.training.recipes import Recipe

_FEWEST_COMMENTS = 500
_ENGLISH = re.compile(
    r"\b(the|and|you|that|this|is|are|of|to|it|not|have|with|for|my|they)\b", re.I
)
_LEAST_ENGLISH = 0.4  # The share of comments that must have one of those words.
_STALE = ("model", "model.keras", "changed.csv", "errors.csv", "tfma")
_WRITTEN = (*_STALE, "metrics.csv", "changes.csv", "terms.csv", "unfinished")


@dataclasses.dataclass(frozen=True)
class Fixed:
    """What the terminal shows, the model's name in the folder if it has one, and the status."""

    summary: str
    model: str | None
    status: int


def debias(model: str, source: str, out: str, settings: DebiasSettings) -> Fixed:
    """Fixes `model` on the comments of `source`, gates the result, and writes both to `out`."""
    classifier = resolve_model(model)
    if classifier.weights is None:
        raise InputError(
            f"{model}: its weights cannot be trained from here. Give a Hugging Face classifier, a "
            ".keras file or a run's folder."
        )
    if (threshold := settings.threshold or classifier.threshold) is None:
        raise InputError(f"{model} has no stored threshold. Pass --threshold with the one you use.")
    settings = dataclasses.replace(settings, threshold=threshold)
    templates = load_templates(
        settings.templates, language=settings.language, terms=settings.terms, frames=settings.frames
    )
    rows = as_rows(source, templates.intents, **settings.reading)
    _check_traffic(rows, templates)
    suite = settings.hatecheck and read_hatecheck(settings.hatecheck, settings.encoding)
    recipe = Recipe.named(
        "rdi", steps=settings.steps, strength=settings.strength, whole_curve=False
    )
    inputs = fingerprints.of_settings(settings) | {"the data": rows.digest()}
    inputs |= {"the model": fingerprints.of_file(str(classifier.weights))}
    inputs["the Hub's commit"] = fingerprints.commit_of(str(classifier.weights))
    inputs[RECIPE] = recipe.fingerprint
    for name in ("templates", "terms", "frames", "hatecheck", "config"):
        inputs[f"--{name}"] = (path := getattr(settings, name)) and fingerprints.of_file(path)

    with folders.claimed(out, "run", settings.overwrite) as folder:
        run = Run(folder, DEBIAS_RECORD)
        folders.check(folder, settings.overwrite or run.exists)
        folders.refuse_inputs_inside(folder, [str(classifier.weights), source], _WRITTEN)
        if (folder / RECORD).exists():
            raise InputError(f"{out}: the folder holds a run. Choose another --out.")
        progress = run.progress(inputs, settings.overwrite)
        run.tidy()
        if progress != "finished":
            folders.create(folder)
            if progress == "new" or not run.is_whole:
                from rdi_tf.jobs.drop_in import DropIn

                job = DropIn(classifier.weights, rows, templates, settings, suite or None)
                if progress == "new":
                    run.begin(inputs)
                record = job.fill(run, recipe, out)
                _remove_stale(run)
                run.seal({"inputs": inputs, **record})
            run.finish()
        summary = (folder / SUMMARY).read_text(encoding="utf-8").rstrip()
        return Fixed(summary, run.record["model"], run.record["status"])


def _check_traffic(rows: Examples, templates: Templates) -> None:
    sample = set(rows.text[sample_rows(len(rows), 20 * _FEWEST_COMMENTS)])
    if len(sample) < _FEWEST_COMMENTS:
        raise InputError(
            f"{rows.source} has {len(sample):,} distinct comments. The fix needs "
            f"{_FEWEST_COMMENTS}, and does best with 5,000 or more."
        )
    if not templates.everyday.tests and not rows.labelled.any():
        raise InputError(
            "with no labels, a fix is checked on the built-in English frames. For other templates, "
            "give comments with labels."
        )
    english = sum(bool(_ENGLISH.search(text)) for text in sample) / len(sample)
    if templates.everyday.tests and english < _LEAST_ENGLISH:
        raise InputError(
            f"{rows.source}: only {english:.0%} of the comments look English, and the built-in "
            "frames are. For another language, pass --language or --templates, and give labels."
        )


def _remove_stale(run: Run) -> None:
    """Removes what an earlier fix left that this one may not replace, such as its model."""
    for path in (Path(run.folder, name) for name in _STALE):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
