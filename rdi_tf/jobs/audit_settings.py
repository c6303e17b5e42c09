"""The settings that `rdi-tf audit` and `rdi-tf gate` share. Each field is a flag."""

import dataclasses
import math

from rdi_tf.defaults import BATCH_SIZE, TIMEOUT
from rdi_tf.errors import InputError
from rdi_tf.jobs import flags


@dataclasses.dataclass(frozen=True, kw_only=True)
class AuditSettings:
    """How a file is read and its classifiers are measured."""

    intent_model: str | None = flags.file(
        "a run's intent.keras, for rows with no intent", None, "MODEL"
    )
    templates: str | None = flags.file("a template file; default: the built-in English set")
    encoding: str = flags.file("of text files", "utf-8", "NAME")
    overwrite: bool = flags.flag(
        "files", "replace an earlier audit in DIR", False, action="store_true"
    )

    text_column: str | None = flags.column("default: comment_text, text or comment")
    label_column: str | None = flags.column("default: target, toxicity, toxic or label")
    identity_columns: list[str] | None = flags.column(
        "of numbers, names or lists; default: Jigsaw's and WILDS's, or identity", nargs="+"
    )
    intent_column: str | None = flags.column("default: intent, if present; '' for none")

    threshold: list[float] | None = flags.flag(
        "measuring",
        "one for all classifiers or one each; default: the one stored with it, or 0.5",
        None,
        type=float,
        nargs="+",
        metavar="T",
    )
    recall: float | None = flags.flag(
        "measuring", "instead, set each threshold for this recall", None, type=float, metavar="R"
    )
    seed: int = flags.flag("measuring", "of the probes and the bootstrap", 0, type=int, metavar="N")
    batch_size: int = flags.flag(
        "measuring", "comments sent to a server or function", BATCH_SIZE, type=int, metavar="N"
    )
    timeout: float = flags.flag("measuring", "for a server", TIMEOUT, type=float, metavar="SECONDS")

    def __post_init__(self) -> None:
        """Refuses numbers out of range."""
        if self.threshold and self.recall is not None:
            raise InputError("pass --threshold or --recall, not both.")
        for name, allowed, rule in (
            ("threshold", all(0 <= t <= 1 for t in self.threshold or ()), "from 0 to 1"),
            ("recall", self.recall is None or 0 < self.recall <= 1, "above 0 and at most 1"),
            ("seed", self.seed >= 0, "0 or more"),
            ("batch_size", self.batch_size > 0, "above 0"),
            ("timeout", 0 < self.timeout < math.inf, "above 0"),
        ):
            if not allowed:
                value = getattr(self, name)
                raise InputError(f"--{name.replace('_', '-')} is {value}; it must be {rule}.")
