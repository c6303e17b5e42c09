"""The settings that `rdi-tf audit` and `rdi-tf gate` share. Each field is a flag."""

import dataclasses

from rdi_tf.defaults import BATCH_SIZE, TIMEOUT
from rdi_tf.errors import InputError
from rdi_tf.workflows import flags


@dataclasses.dataclass(frozen=True, kw_only=True)
class AuditSettings(flags.Columns):
    """How a file is read and its classifiers are measured."""

    intent_model: str | None = flags.file(
        "a run's intent.keras, for rows with no intent", None, "MODEL"
    )
    templates: str | None = flags.templates()
    language: str | None = flags.language()
    terms: str | None = flags.terms()
    contrast: str | None = flags.file("your own pairs of sentences, to test each MODEL on")
    hatecheck: str | None = flags.file("HateCheck's test_suite_cases.csv, to test each MODEL on")
    overwrite: bool = flags.switch("files", "replace an earlier audit in DIR")

    threshold: list[float] | None = flags.flag(
        "measuring",
        "one for all classifiers or one each; default: the one stored with it, or 0.5",
        None,
        type=float,
        nargs="+",
        metavar="T",
        rule=("from 0 to 1", lambda value: 0 <= value <= 1),
    )
    recall: float | None = flags.number(
        "measuring", "instead, set each threshold for this recall", None, flags.SHARE
    )
    seed: int = flags.number("measuring", "of the probes and the bootstrap", 0, flags.SEED)
    batch_size: int = flags.number("measuring", "comments sent to a server or function", BATCH_SIZE)
    timeout: float = flags.number("measuring", "seconds to wait for a server", TIMEOUT)
    no_tfma: bool = flags.switch(
        "measuring", "leave out TFMA's output and its widget, which need TensorFlow"
    )
    beam_options: str | None = flags.beam_options()

    def __post_init__(self) -> None:
        """Refuses numbers out of range."""
        if self.threshold and self.recall is not None:
            raise InputError("pass --threshold or --recall, not both.")
        flags.check(self)
