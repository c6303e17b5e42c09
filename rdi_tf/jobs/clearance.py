"""Finds what the gate last said of a stored model, and keeps that with the model's own files."""

import dataclasses
import json
import shutil
import zipfile
from pathlib import Path

from rdi_tf.errors import check_format_version
from rdi_tf.evaluation.gate import FAIL, STATUSES
from rdi_tf.export.verdict import Verdict
from rdi_tf.jobs.run_folder import kept_no_fix, record_of
from rdi_tf.scoring.onnx import FACTS, export_facts
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.folders import staged, write_json, write_text

_MEMBER, FORMAT_VERSION = "rdi_tf_verdict.json", 1


def verdict_in(folder: Path) -> Verdict:
    """Returns the latest verdict on the new model of a job's folder. A review replaces it."""
    record, gate = record_of(folder), read_record(folder / "gate.json")
    if gate and gate.get("candidate") == [gate.get("candidate"), *record.get("thresholds", ())][-1]:
        # Reports of version 1 said "Ship it" with no labels, so their words are not repeated.
        worded = gate.get("format_version") != 1 and (report := folder / "report.md").is_file()
        return Verdict(gate["verdict"], report.read_text(encoding="utf-8") if worded else "")
    status = record.get("status") or int(kept_no_fix(folder))
    # A status of 0 is no pass, since a job of one model has no gate.
    return Verdict({own: name for name, own in STATUSES.items()}[status] if status else "")


def verdict_on(model: Path) -> Verdict:
    """Returns the verdict on a `.keras` file or a Transformers folder.

    That is the verdict of the job's folder that holds it, or else the one stored inside it.
    """
    model = model.resolve()
    record = record_of(model.parent)
    gated = record.get("rejected") or record.get("model", "model.keras")
    if record and model.name == gated and (found := verdict_in(model.parent)).outcome:
        return found
    if record and model.name == "rejected.keras":  # A run's guard kept none of this one.
        return Verdict(FAIL)
    if model.is_dir():
        return Verdict(**export_facts(model).get("verdict", {}))
    if zipfile.is_zipfile(model) and (member := zipfile.Path(model, _MEMBER)).exists():
        stored = json.loads(member.read_bytes())
        check_format_version(str(model), stored.pop("format_version", 1), FORMAT_VERSION)
        return Verdict(**stored)
    return Verdict()


def stamp(model: Path, verdict: Verdict) -> None:
    """Stores `verdict` inside a `.keras` file or an exported folder, so that a copy keeps it.

    A folder's model card then states it.
    """
    stored = dataclasses.asdict(verdict)
    if model.is_dir():
        write_json(export_facts(model) | {"verdict": stored}, model / FACTS)
        if (card := model / "README.md").is_file():
            write_text(card, verdict.in_card(card.read_text(encoding="utf-8")))
        return
    # A zip archive cannot replace a member, so the others are copied into a new one.
    with staged(model) as draft, zipfile.ZipFile(model) as old, zipfile.ZipFile(draft, "w") as new:
        for member in (one for one in old.infolist() if one.filename != _MEMBER):
            with old.open(member) as source, new.open(member, "w") as target:
                shutil.copyfileobj(source, target)
        new.writestr(_MEMBER, json.dumps({"format_version": FORMAT_VERSION, **stored}))
