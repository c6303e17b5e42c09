"""The guard's choice, as plain data."""

import dataclasses

import pandas as pd


@dataclasses.dataclass(frozen=True)
class Choice:
    """What `guard` chose.

    Attributes:
        budget: The AUC that a candidate may lose.
        curve: A row for the base, at `strength` 0, and one for each candidate: `step`, the
            share of `tying`, `auc`, `mean_subgroup_auc`, `swap_gap` and `template_auc`, whether it
            `passes`, and which one is `chosen`.
    """

    budget: float
    curve: pd.DataFrame = dataclasses.field(repr=False)

    @property
    def met(self) -> bool:
        """Whether any candidate passed. If none did, the model is the base again."""
        return bool(self.curve["passes"].any())

    @property
    def summary(self) -> str:
        """The choice, in a sentence or two."""
        base, rest = self.curve.iloc[0], self.curve.iloc[1:]
        if self.met:
            chosen = rest[rest["chosen"]].iloc[0]
            tying = f", and {chosen['tying']:.0%} of the tying" * bool(chosen["tying"])
            return (
                f"The guard kept {chosen['strength']:.0%} of the training at step {chosen['step']}"
                f"{tying}. "
                f"Validation AUC goes from {base['auc']:.4f} to {chosen['auc']:.4f}, and the "
                f"budget is {self.budget:g}."
            )
        cause = f"the best changes validation AUC by {rest['auc'].max() - base['auc']:+.4f}"
        if (rest["auc"] >= base["auc"] - self.budget).any():
            cause = "those within it are no more robust than the base"
        return (
            f"No fix met the accuracy budget of {self.budget:g}: {cause}. The result is the base "
            "model, unchanged."
        )
