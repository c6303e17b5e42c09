"""Writes the page that travels with an export. It holds figures, and quotes no comment."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from rdi_tf._version import __version__
from rdi_tf.errors import InputError
from rdi_tf.export.signature import Interface
from rdi_tf.metrics.results import with_interval
from rdi_tf.metrics.slices import ALL
from rdi_tf.reports.verdict import Wording
from rdi_tf.storage.versions import EXTRAS

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluate import Evaluation

CARD = f"{EXTRAS}/model_card.md"
_FORMAT_VERSION = 1


def model_card(
    interface: Interface, threshold: float, evaluation: "Evaluation | None", training: Sequence[str]
) -> str:
    """Returns Markdown.

    Args:
        interface: The export's.
        threshold: Likewise.
        evaluation: Its results are those of the last model that was measured at `threshold`.
        training: Sentences on what the model was trained on.
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["text"] = _as_text
    return environment.get_template(interface.card).render(
        format_version=_FORMAT_VERSION,
        version=__version__,
        threshold=float(threshold),
        decision=interface.decision,
        training=training,
        results=evaluation and _results(evaluation, threshold, interface.wording),
    )


def _results(evaluation: "Evaluation", threshold: float, wording: Wording) -> dict[str, Any]:
    names = [name for name, value in evaluation.thresholds.items() if value == threshold]
    if not names:
        raise InputError(
            f"`threshold` is {threshold}, and `evaluation` measured no model at it: "
            f"{evaluation.thresholds}."
        )
    rows = evaluation.metrics[evaluation.metrics["model"] == names[-1]].to_dict("records")
    cells = {(row["identity"], row["intent"], row["metric"]): with_interval(row) for row in rows}
    return {
        "data": evaluation.data,
        "notes": evaluation.notes,
        "headlines": {
            title: cells[ALL, ALL, metric]
            for metric, (title, _) in wording.headlines.items()
            if (ALL, ALL, metric) in cells
        },
        "titles": [wording.headlines[metric][0] for metric in wording.sliced],
        "slices": [
            (
                r["identity"],
                r["intent"],
                r["n"],
                [cells[r["identity"], r["intent"], m] for m in wording.sliced],
            )
            for r in rows
            if r["metric"] == wording.sliced[0]
        ],
    }


def _as_text(words: str) -> str:
    """Keeps a user's names from being read as Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(words.split()))
