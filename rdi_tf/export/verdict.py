"""The gate's verdict on a model, as an export checks it and its card states it."""

import dataclasses
import re

from rdi_tf.errors import InputError
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS

_START, _END = "<!-- verdict -->", "<!-- end of verdict -->"
_SAID = {
    PASS: "passed its gate",
    FAIL: "failed its gate",
    CANNOT_TELL: "was not cleared by its gate, which could not tell",
    "": "came with no gate's verdict for this threshold",
}


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The gate's `outcome`, which is empty if there was no gate, and any `report` in Markdown."""

    outcome: str = ""
    report: str = ""

    @property
    def blocks(self) -> bool:
        """Whether the model may be exported only by force."""
        return self.outcome not in ("", PASS)

    def check(self, name: object, force: str) -> None:
        """Refuses the model `name` if the verdict blocks it. `force` spells the way around that."""
        if self.blocks:
            raise InputError(
                f"{name}: this model {_SAID[self.outcome]}, so it was not exported. Read its "
                f"report. To export it all the same, pass {force}."
            )

    def at_another_threshold(self) -> "Verdict":
        """Drops a pass, which holds only where it was measured. An objection stays."""
        return Verdict(self.outcome) if self.blocks else Verdict()

    def in_card(self, card: str) -> str:
        """Returns the model card with this verdict under its title, in place of any other."""
        words = self.report.strip() or f"## This model {_SAID[self.outcome]}."
        card = re.sub(rf"\n^{_START}$.*?^{_END}\n", "", card, flags=re.S | re.M)
        at = title.end() if (title := re.search(r"^# .*\n", card, re.M)) else 0
        return f"{card[:at]}\n{_START}\n{words}\n{_END}\n{card[at:]}"
