"""Trains the preset `toxic_bert_rdi`: toxic-bert, after a long fix on several platforms' comments.

Usage: python pipelines/presets/toxic_bert_rdi.py DATA rdi_tf/trained/toxic_bert_rdi.preset STATE

STATE is a file in which training is saved as it goes. The same command resumes from it.
"""

import dataclasses
import sys
from pathlib import Path

from traffic import read_traffic

import rdi_tf

BASE, THRESHOLD = "hf://unitary/toxic-bert", 0.5
STEPS, RANK = 2400, 32  # The file then takes about 5 MB.


def main(data: str, out: str, state: str) -> None:
    """Fixes the base without labels, and stores the updates."""
    # So long a run learns to clear freely worded quotes, without the aids that a short one needs.
    short = rdi_tf.Recipe.named("rdi")
    objectives = {"RDI": {**short.objectives["RDI"], "quoting": 1.0}}
    fixed = rdi_tf.debias(
        rdi_tf.load_model(BASE),
        read_traffic(Path(data)),
        threshold=THRESHOLD,
        recipe=dataclasses.replace(
            short, steps=STEPS, rank=RANK, objectives=objectives, writing=short.writing.unaided()
        ),
        in_place=True,
        checkpoint=state,
        progress=True,
    )
    rdi_tf.save_preset(
        fixed.model,
        BASE,
        out,
        description="unitary/toxic-bert with less identity bias, and the same six labels.",
        threshold=fixed.threshold,
        label_thresholds=fixed.label_thresholds,
        rank=RANK,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
