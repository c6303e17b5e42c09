"""`rdi-tf predict`."""

from typing import Any

from rdi_tf.cli.parsing import MODEL_HELP, Commands, add_command, add_settings
from rdi_tf.workflows.predict_settings import PredictSettings


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    command = add_command(commands, "predict", predict, "add a score to each row of a file")
    command.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    command.add_argument("source", metavar="FILE", help="comments to score")
    command.add_argument(
        "--out", required=True, metavar="FILE", help=".csv, .tsv, .jsonl or .parquet"
    )
    add_settings(command, PredictSettings)


def predict(model: str, source: str, out: str, **options: Any) -> None:
    """Says how many rows were scored, and how many cells guarded."""
    from rdi_tf.workflows.predict import predict

    rows, guarded = predict(model, source, out, PredictSettings(**options))
    print(f"Scored {rows:,} rows: {out}")
    if guarded:
        print(
            f"{guarded:,} cells would run as formulas in a spreadsheet, so each now starts with '. "
            "To keep them as they were, pass --verbatim or write .jsonl or .parquet."
        )
