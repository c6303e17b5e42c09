"""The settings of `rdi-tf predict`. Each field is a flag."""

import dataclasses

from rdi_tf.defaults import TIMEOUT
from rdi_tf.workflows import flags


@dataclasses.dataclass(frozen=True, kw_only=True)
class PredictSettings(flags.TextColumns):
    """How a file is read, scored and written."""

    score_column: str = flags.flag("columns", "the one to add", "score", metavar="NAME")
    overwrite: bool = flags.switch("files", "replace the output if it exists")
    verbatim: bool = flags.switch("files", "do not guard cells that look like formulas")
    timeout: float = flags.number("running", "seconds to wait for a server", TIMEOUT)
    beam_options: str | None = flags.beam_options()

    def __post_init__(self) -> None:
        """Refuses numbers out of range."""
        flags.check(self)
