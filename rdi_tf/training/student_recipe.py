"""How a student's recipe differs from a fix's. Importing this loads no framework."""

import dataclasses

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.training.recipes import Recipe


def for_student(fix: Recipe) -> Recipe:
    """Returns the recipe that teaches a new model what `fix` would make of its teacher.

    A student has all of the teacher's scores to learn, so it takes more steps, and more real and
    mixed rows in each. A step has as many written groups as the fix's. There is no guard, since no
    weaker fix lies between a student and its teacher.
    """
    written = ("groups", "framed", "everyday", "contrast")
    return dataclasses.replace(
        fix,
        steps=1600,
        rank=64,
        batch_size=BATCH_SIZE,
        mixed=0.4,
        swaps=fix.swaps / 2,
        budget=None,
        **{name: fix.per_step(getattr(fix, name)) for name in written},  # type: ignore[arg-type]
    )
