"""What to do after reading a report."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import Any

from rdi_tf.metrics.choice import Choice


@dataclasses.dataclass(frozen=True)
class NextStep:
    """A sentence, and the command or the line of Python that it leads to."""

    why: str
    command: str


def in_python(
    models: Mapping[str, Any], trainable: Collection[str], labelled: bool, choice: Choice | None
) -> NextStep:
    """For a run, or a call of `measure`. The audit command knows more, and has its own."""
    *earlier, last = models
    if choice is not None and not choice.met:
        return NextStep(
            "Nothing was changed. To see a fix and its price, repeat the run with this flag:",
            "--no-guard",
        )
    if earlier and labelled:
        return NextStep(
            "Check it against your limits before you ship it. In this report's folder:",
            "rdi-tf gate . --confidence 0.95",
        )
    if last in trainable:
        return NextStep(
            "This model can be trained. To fix it on labelled comments:",
            "rdi_tf.debias(model, train, validation)",
        )
    if not callable(models[last]):
        return NextStep(
            "Scores cannot show whether a name alone moves a model. To test that, pass one:",
            'rdi_tf.measure({"model": predict}, test, thresholds={"model": 0.5})',
        )
    return NextStep(
        "A function cannot be trained from here. To train a replacement on labelled comments:",
        "rdi-tf run --train TRAIN.csv --out fixed",
    )
