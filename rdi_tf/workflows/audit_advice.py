"""The command that should follow an audit, by the kind of classifier and what was measured."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from rdi_tf.reports.next_step import NextStep
from rdi_tf.scoring.onnx import onnx_folder
from rdi_tf.storage.hub import is_checkpoint
from rdi_tf.workflows.audit_settings import AuditSettings


def next_step(
    source: str | None,
    out: str,
    columns: Sequence[str],
    models: Sequence[str],
    labelled: bool,
    settings: AuditSettings,
) -> NextStep:
    """The last classifier decides. An address is never repeated, since it may hold a key."""
    own = {"templates": settings.templates, "language": settings.language, "terms": settings.terms}
    words = [part for name, value in own.items() if value for part in (f"--{name}", value)]
    if labelled and source is not None and len(columns) + len(models) > 1:
        why = "Check the change against your limits, here or in CI:"
        return NextStep(why, _command("gate", out, "--confidence", "0.95"))
    if not models:
        file = "FILE" if source is None or "://" in source else source
        return NextStep(
            "Stored scores cannot show whether a name alone moves the model, or be fixed. To test "
            "the model itself, give its folder, address or function as MODEL:",
            _command(
                "audit", file, "--model", "MODEL", *words, "--out", f"{out.rstrip('/')}-model"
            ),
        )
    training = ["--train", "TRAIN.csv", *words, "--out", "fixed"]
    if base := _trainable(models[-1]):
        return NextStep(
            "This model can be trained. To fix it, give other labelled comments as TRAIN.csv:",
            _command("run", "--base", base, *training),
        )
    return NextStep(
        "This kind of model cannot be trained from here. Add --base if you have its Keras or "
        "Hugging Face weights; otherwise this trains a replacement on your labelled comments:",
        _command("run", *training),
    )


def _trainable(model: str) -> str | None:
    """What `run --base` would take for this MODEL."""
    if model.startswith(("http://", "https://")) or onnx_folder(Path(model)):
        return None
    if (in_run := Path(model, "model.keras")).is_file():
        return str(in_run)
    return model if model.endswith(".keras") or is_checkpoint(model) else None


def _command(*words: str) -> str:
    return shlex.join(["rdi-tf", *words])
