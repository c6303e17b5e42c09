"""`rdi-tf export`."""

from typing import Any

from rdi_tf.cli.parsing import Commands, add_command, add_settings
from rdi_tf.workflows.export_settings import ExportSettings


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    summary = "write a model for TF Serving, Transformers or ONNX Runtime"
    command = add_command(commands, "export", export, summary)
    command.add_argument(
        "model", metavar="MODEL", help="a run's folder, a .keras file or a Hugging Face classifier"
    )
    command.add_argument("--out", required=True, metavar="DIR", help="for the export")
    add_settings(command, ExportSettings)


def export(model: str, out: str, **options: Any) -> int:
    """Prints what was written. Returns 1 if a quantised model fails its gate."""
    from rdi_tf.workflows.export import export

    done = export(model, out, ExportSettings(**options))
    last = f"Wrote {done.path}, with the threshold {done.threshold:.6g}."
    lines = [done.report, *done.notes, last if done.path else "Nothing was written."]
    print(*filter(None, lines), sep="\n")
    return 0 if done.path else 1
