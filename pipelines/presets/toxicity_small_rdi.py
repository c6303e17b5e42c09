"""Trains the preset `toxicity_small_rdi`: MiniLM-L6, as a student of `toxic_bert_rdi`.

Usage: python pipelines/presets/toxicity_small_rdi.py DATA OUT STATE

OUT is rdi_tf/trained/toxicity_small_rdi.preset. STATE is a file in which training is saved as it
goes. The same command resumes from it.
"""

import sys
from pathlib import Path

from traffic import read_traffic

import rdi_tf

TEACHER, BASE = "toxic_bert_rdi", "hf://sentence-transformers/all-MiniLM-L6-v2"
STEPS = 1400
MOST_RANK = 128  # A limit on the file's size. An update of lower rank is stored as it is.


def main(data: str, out: str, state: str) -> None:
    """Trains the student on its teacher's scores, at the teacher's thresholds."""
    teacher = rdi_tf.load_model(TEACHER)
    fixed = rdi_tf.debias(
        teacher,
        read_traffic(Path(data)),
        threshold=teacher.stored_threshold,
        student=BASE,
        steps=STEPS,
        checkpoint=state,
        progress=True,
    )
    rdi_tf.save_preset(
        fixed.model,
        BASE,
        out,
        description="A student of toxic_bert_rdi on MiniLM-L6, with the same six labels.",
        threshold=fixed.threshold,
        label_thresholds=fixed.label_thresholds,
        rank=MOST_RANK,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
