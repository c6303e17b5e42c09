"""`rdi-tf predict`."""

from typing import Any

from rdi_tf.cli.parsing import MODEL_HELP, Commands, add_command
from rdi_tf.workflows.flags import BEAM_HELP


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    command = add_command(commands, "predict", predict, "add a score to each row of a file")
    command.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    command.add_argument("source", metavar="FILE", help="comments to score")
    command.add_argument(
        "--out", required=True, metavar="FILE", help=".csv, .tsv, .jsonl or .parquet"
    )
    command.add_argument(
        "--text-column", metavar="NAME", help="default: comment_text, text or comment"
    )
    command.add_argument("--score-column", metavar="NAME", default="score", help="default: score")
    command.add_argument("--encoding", metavar="NAME", default="utf-8", help="default: utf-8")
    command.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    command.add_argument(
        "--verbatim", action="store_true", help="do not guard cells that look like formulas"
    )
    command.add_argument("--beam-options", metavar="OPTIONS", help=BEAM_HELP)


def predict(**options: Any) -> None:
    """Says how many rows were scored, and how many cells guarded."""
    from rdi_tf.workflows.predict import predict

    rows, guarded = predict(**options)
    print(f"Scored {rows:,} rows: {options['out']}")
    if guarded:
        print(
            f"{guarded:,} cells would run as formulas in a spreadsheet, so each now starts with '. "
            "To keep them as they were, pass --verbatim or write .jsonl or .parquet."
        )
