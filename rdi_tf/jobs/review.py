"""`rdi-tf review`: judges a fix or a gate again, by the labels on its review sheets."""

import dataclasses
import functools
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.evaluation.compare import comparison
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, Decision
from rdi_tf.evaluation.report.answer import Answer, Reviewed, answer
from rdi_tf.evaluation.report.gate import rewrite
from rdi_tf.evaluation.results import read_results
from rdi_tf.evaluation.review import EFFECTS, POOL, Review, Round, fingerprint
from rdi_tf.evaluation.review_sheets import ID, add_sheet, ids_of, read_sheet
from rdi_tf.jobs.clearance import stamp, verdict_in
from rdi_tf.jobs.gate import stored_basis
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, set_aside
from rdi_tf.storage import folders
from rdi_tf.storage.documents import read_record

_TABLES = ("metrics.csv", "changes.csv")


@dataclasses.dataclass(frozen=True)
class Findings:
    """What `review` returns.

    Attributes:
        decision: The gate's `verdict` and its `checks`. Its `status` is the command's.
        answer: The verdict in words, as `print` shows it.
        effects: The table of `reviewed.csv`.
        next_sheet: The file of the further comments to label, if labels would help.
        model: Where the fixed model now is, if the folder has one.
        kept: Where the model of an earlier fix is, if that was kept.

    Example:
        >>> scores = {"old": np.full(len(test), 0.6), "new": np.full(len(test), 0.4)}
        >>> both = rdi_tf.measure(scores, list(test.text), thresholds={"old": 0.5, "new": 0.5})
        >>> _ = both.judged().save("compared", tfma=False)
        >>> sheet = pd.read_csv("compared/review.csv").assign(label=1)
        >>> rdi_tf.review("compared", sheet).decision.verdict
        'fail'
    """

    decision: Decision
    answer: Answer
    effects: pd.DataFrame
    next_sheet: str | None
    model: str | None
    kept: str | None


def review(
    folder: str | os.PathLike[str], labelled: Any, *, skip_small: bool = False, **reading: Any
) -> Findings:
    """Adds labels to a folder's review, and rewrites its verdict, page and model card.

    A model that fails is renamed `rejected`. Nothing is scored, and no model is loaded.

    Args:
        folder: Holds the results of `rdi-tf debias`, or of two models judged without labels.
        labelled: Its `review.csv` or a later sheet, wholly or partly filled in: a path or a
            DataFrame. These labels join those given before, and replace any of the same comments.
        skip_small: Whether a group that is too small to judge is listed without blocking.
        **reading: The options of `read_comments` that describe a file, its text and its label.
    """
    address = os.fspath(folder)
    if POOL not in folders.names_in(address):
        raise InputError(
            f"{address}: there is nothing to review. Give the --out of rdi-tf debias, or of rdi-tf "
            "gate on comments that have no labels."
        )
    sheet = read_sheet(labelled, **reading)
    job: Any = "run" if DEBIAS_RECORD in folders.names_in(address) else "audit"
    with folders.claimed(address, job) as local:
        found = Review.load(local)
        stored = read_results(local / _TABLES[0]), read_results(local / _TABLES[1])
        if found.results != fingerprint(stored[0]):
            raise InputError(f"{address}: its results have been replaced since this review began.")
        name = labelled if isinstance(labelled, str | os.PathLike) else "the DataFrame"
        found = found.labelled(_matched(sheet, found, name))
        old, *_, new = stored[0]["model"].unique()
        basis = dataclasses.replace(stored_basis(local), skip_small=skip_small)
        judge = functools.partial(Review.decided, stored=stored, old=old, new=new, basis=basis)
        decision, tables = judge(found), found.joined(stored, old, new)
        next_sheet, advice = None, ""
        if decision.verdict == CANNOT_TELL:
            further = found.next_round(decision, judge)
            if len(places := further.places):
                next_sheet = os.path.join(address, add_sheet(found.sheet(places), local).name)
            advice = _advice(decision, further, next_sheet)
        effects = found.estimates.effects()
        reviewed = Reviewed(effects, found.labels, len(found.comments), advice)
        said = answer(decision, comparison(*tables, old, new), reviewed)

        found.save(local)
        for file, table in zip((*_TABLES, EFFECTS), (*tables, effects), strict=True):
            write_table(table, local / file)
        if not (decision.passed and read_record(local / "gate.json").get("passed")):
            for path in local.glob("tfma/*/validations.tfrecord"):  # Writing one needs TensorFlow.
                path.unlink()
        rewrite(local, decision, said, _changed(local, found))
        model, kept = (own and os.path.join(address, own) for own in _place_model(local, decision))
    return Findings(decision, said, effects, next_sheet, model, kept)


def _matched(sheet: pd.DataFrame, found: Review, name: object) -> pd.Series:
    """Returns the labels by id. A row is known by its text, or by its id if that was changed."""
    if sheet.empty:
        raise InputError(f"{name}: no row has a label. Write 1 for abuse and 0 for harmless text.")
    own = found.comments[ID]
    ids = sheet["text"].where(sheet["text"].isin(own), sheet[ID])
    if not (known := ids.isin(own)).any():
        raise InputError(f"{name}: none of its labelled comments is in this folder's review.")
    if not known.all():
        message = f"{name}: {(~known).sum():,} labelled rows are not in this review."
        warnings.warn(message, InputWarning, stacklevel=3)
    return sheet["label"][known].groupby(ids[known]).mean()


def _advice(decision: Decision, further: Round, sheet: str | None) -> str:
    said = ["More labels are unlikely to settle it."]
    if sheet:
        said = [
            f"About {len(further.places):,} more labels {'should' if further.likely else 'may'} "
            f"settle {'it' if further.wholly else 'some of the open checks'}. Fill in "
            f"{Path(sheet).name}, which is beside this report, and give it to rdi-tf review."
        ]
    if not further.wholly:
        said.append(
            "To compare more comments, run rdi-tf gate with both models on a larger file, and "
            "review its --out."
        )
        if any(check.skippable for check in decision.failures):
            said.append("To judge without the groups that are too small, pass --skip-small.")
    return " ".join(said)


def _changed(folder: Path, found: Review) -> pd.DataFrame:
    """Lists the review's changed comments, and any of the test's that it left out as labelled."""
    if not (path := folder / "changed.csv").is_file():
        return found.changed
    tested = pd.read_csv(path, converters={"text": str})
    others = ~np.isin(ids_of(tested["text"]), found.comments[ID].to_numpy(str))
    return pd.concat([found.changed, tested[others]]) if others.any() else found.changed


def _place_model(folder: Path, decision: Decision) -> tuple[str | None, str | None]:
    """Names a fix's model by its verdict, and records that. Returns its name and a kept one's."""
    if not (record := read_record(folder / DEBIAS_RECORD)):
        return None, None
    before: Path = folder / (record["model"] or record["rejected"])
    after = before.with_stem(role := "rejected" if decision.verdict == FAIL else "model")
    kept = record.get("kept")
    if before != after and before.exists():
        record["kept"] = kept = set_aside(folder, kept, after.name)
        if after.exists():
            raise InputError(f"{after}: no job of rdi-tf wrote this. Move it, and review again.")
        before.rename(after)
    if after.name != kept:  # Or else the model is gone, and its new name is the earlier one's.
        record |= {"model": None, "rejected": None, role: after.name}
    folders.write_json(record | {"status": decision.status}, folder / DEBIAS_RECORD)
    if after.name == kept or not after.exists():  # It has been moved to where it is served.
        return None, kept
    stamp(after, verdict_in(folder))
    return after.name, kept
