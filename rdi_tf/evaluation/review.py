"""Asks for the few labels that matter to a comparison of two models, and judges by them.

Two models' errors differ only where their verdicts do, so most labels go there. The rest say how
much abuse both catch, and how much both miss.
"""

import dataclasses
import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.data.examples import CUT
from rdi_tf.data.opening import reading
from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.evaluation.catalog import FLAGS, NEED_LABELS, Name
from rdi_tf.evaluation.estimates import BOTH, CLEARED, NEITHER, NEWLY_FLAGGED, Estimates
from rdi_tf.evaluation.gate import CANNOT_TELL, Basis, Decision, decide
from rdi_tf.evaluation.results import ALL, by_label, stack_labels
from rdi_tf.evaluation.review_sheets import ID, SHEET, ids_of, keep_filled_sheet
from rdi_tf.storage.fingerprints import of_value
from rdi_tf.storage.folders import staged

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluation import Evaluation

FORMAT_VERSION = 1
POOL, EFFECTS = "review_pool.parquet", "reviewed.csv"
SHEET_ROWS = 300
# How far a label moves a figure: if the verdict changed, if both models flag the comment, if
# neither does though it scores high, and otherwise.
_WORTH = (1, 0.15, 0.03, 0.01)
_SMALL_GROUP = 200  # A group with fewer comments gets no more labels a comment than one of so many.
_UNSETTLED = 10  # How much more a later round cares for a group whose verdict is open.
# The sizes that a later round may have. No more comments than the last are stored with their text.
_ROUNDS = (25, 50, 100, 200, 300, 600, 1200, 3000)
_GROUP = "identity:"

Tables = tuple[pd.DataFrame, pd.DataFrame]


class Round(NamedTuple):
    """The `places` of the comments to label next, which is empty if no labels would help.

    They are `likely` to settle the verdict, or else merely may. Unless they would do so `wholly`,
    some checks stay open for want of comments.
    """

    places: np.ndarray
    likely: bool
    wholly: bool


@dataclasses.dataclass(frozen=True, eq=False)
class Review:
    """The comments on which two models were compared, with the labels that they have so far.

    Attributes:
        comments: Each one's `review_id`, `text`, `old` and `new` score and `label`, and a `weight`,
            which is how many comments of the traffic it stands for.
        members: One boolean column a group.
        thresholds: The old and the new model's, by the name that the tables give each threshold.
        results: A fingerprint of the results that these comments belong to.
        seed: The seed of the sample.
    """

    comments: pd.DataFrame
    members: pd.DataFrame
    thresholds: Mapping[str, Sequence[float]]
    results: str = ""
    seed: int = 0

    @classmethod
    def of(
        cls,
        evaluation: "Evaluation",
        comments: pd.DataFrame | None = None,
        members: pd.DataFrame | None = None,
    ) -> Self:
        """Starts a review of the first and last models, by default on the evaluation's comments."""
        scored, test, names = evaluation.scored, evaluation.test, list(evaluation.thresholds)
        if scored is None or test is None or len(names) < 2 or not any(test.text):
            raise InputError("a review needs two models' scores, and the text of the comments.")
        old, new = names[0], names[-1]
        if comments is None or members is None:
            scores = {"old": scored.scores[old], "new": scored.scores[new], "weight": 1.0}
            comments, members = pd.DataFrame({"text": list(test.text), **scores}), scored.members
        groups = dict.fromkeys([*scored.members, *members])
        before, after = (
            {"": evaluation.thresholds[name], **evaluation.further_thresholds.get(name, {})}
            for name in (old, new)
        )
        return cls(
            comments.assign(review_id=ids_of(comments["text"]), label=np.nan),
            members.reindex(columns=[*groups], fill_value=False).rename(columns=str),
            {name: (float(before[name]), float(after[name])) for name in before},
            fingerprint(evaluation.metrics),
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Reads what `save` wrote."""
        with reading(str(path := folder / POOL)):
            stored = pd.read_parquet(path)
        facts = {str(name): stored.attrs.pop(name) for name in list(stored.attrs)}
        check_format_version(str(path), facts.pop("format_version", None), FORMAT_VERSION)
        members = stored.filter(regex=f"^{_GROUP}")
        named = members.rename(columns=lambda name: name.removeprefix(_GROUP))
        return cls(stored.drop(columns=members.columns), named, **facts)

    def save(self, folder: Path) -> None:
        """Writes the comments and their labels. With no labels yet, it also writes `review.csv`."""
        stored = pd.concat([self.comments, self.members.add_prefix(_GROUP)], axis=1)
        if not self.labels:
            queue = self.queue()
            keep_filled_sheet(folder)
            (folder / EFFECTS).unlink(missing_ok=True)
            write_table(self.sheet(queue[:SHEET_ROWS]), folder / SHEET)
            needed = stored.index.isin(queue[: _ROUNDS[-1]]) | (self._worth == _WORTH[0])
            stored["text"] = stored["text"].where(needed, "")
        stored.attrs = {name: getattr(self, name) for name in ("thresholds", "results", "seed")}
        stored.attrs["format_version"] = FORMAT_VERSION
        with staged(folder / POOL) as draft:
            stored.to_parquet(draft, index=False)

    @property
    def labels(self) -> int:
        """How many comments have a label."""
        return int(self.comments["label"].count())

    def labelled(self, labels: pd.Series) -> Self:
        """Adds `labels`, whose index holds ids. Each replaces any earlier one of its comment."""
        given = self.comments[ID].map((labels >= CUT).astype(float))
        return self._with(given.fillna(self.comments["label"]).to_numpy(float))

    def _with(self, label: np.ndarray) -> Self:
        return dataclasses.replace(self, comments=self.comments.assign(label=label))

    def queue(self, unsettled: Collection[str] = ()) -> np.ndarray:
        """Orders the comments that lack a label, so that any first few are a stratified sample.

        A stratum holds the comments of one kind and one level of score whose rarest group is the
        same. Its share follows Neyman's rule, and within it every comment has the same chance.
        """
        comments, members = self.comments, self.members.assign(**{ALL: True})
        sizes, weight = members.mul(comments["weight"], axis=0).sum(), comments["weight"]
        care = np.where(sizes.index.isin(unsettled), _UNSETTLED, 1) / sizes.clip(_SMALL_GROUP)
        pull = self._worth * weight * np.sqrt(members.to_numpy() @ care.to_numpy())
        rarest = members.iloc[:, np.argsort(sizes.to_numpy(), kind="stable")].to_numpy().argmax(1)
        strata = pull.groupby([*self._kinds.values(), self._worth, rarest])
        rng, stratum = np.random.default_rng(self.seed), strata.ngroup().to_numpy()
        # Labels that a stratum already has count towards its share.
        turn = (comments["label"].isna() + rng.random(len(comments))).groupby(stratum).rank()
        due = (turn - rng.random(strata.ngroups)[stratum]) / strata.transform("sum")
        asked = due[comments["label"].isna() & (comments["text"].str.strip() != "")]
        return np.asarray(asked.sort_values(kind="stable").index)

    def sheet(self, places: np.ndarray) -> pd.DataFrame:
        """Returns those comments to fill in, in an order that says nothing of their scores."""
        return self.comments.loc[places, ["text", "label", ID]].sort_values(ID)

    @functools.cached_property
    def estimates(self) -> Estimates:
        """What the labels so far say of all the comments."""
        label, weight = (self.comments[name].to_numpy() for name in ("label", "weight"))
        return Estimates.of(label, self._kinds, self._level, self.members, weight)

    @property
    def changed(self) -> pd.DataFrame:
        """The comments that only one model flags, in the columns of `changed.csv`."""
        now = pd.Series(self._kinds[""]).map({CLEARED: "passed", NEWLY_FLAGGED: "flagged"})
        table = self.comments.assign(now=now).dropna(subset="now")
        table = table.iloc[np.argsort(-np.abs(table["new"] - table["old"]), kind="stable")]
        return table.reindex(columns=["now", "old", "new", "row", "label", "text"])

    def joined(self, stored: Tables, old: str, new: str) -> Tables:
        """Puts the estimates into the `stored` metrics and changes, in place of any earlier."""
        main, found = next(iter(by_label(stored[0]))), []
        for table, estimated in zip(stored, self.estimates.tables(old, new), strict=True):
            own = (labels := by_label(table)).get(main, estimated[:0])
            kept = own[[Name.of(name).base not in NEED_LABELS for name in own["metric"]]]
            joined = pd.concat([kept, estimated], ignore_index=True) if len(kept) else estimated
            found.append(stack_labels(labels | {main: joined}))
        return found[0], found[1]

    def decided(self, stored: Tables, old: str, new: str, basis: Basis) -> Decision:
        """Applies the gate's limits to the estimates and to the tests that need no labels."""
        basis = dataclasses.replace(basis, reviewed=self.labels)
        return decide(*self.joined(stored, old, new), old, new, **vars(basis))

    def next_round(self, decision: Decision, judge: Callable[["Review"], Decision]) -> Round:
        """Finds how few further labels would settle a `decision` that cannot tell.

        It tries the labels that are expected, and if those would not do, a few other likely sets.
        Failing that, it asks for as many, up to another sheet, as would settle some of the checks.
        """
        label, (expected, *others) = self.comments["label"].to_numpy(), self.estimates.chances.T
        queue = self.queue({check.slice.get("identity", ALL) for check in decision.failures})
        draws = np.random.default_rng(self.seed).random(len(label))

        def after(future: np.ndarray, count: int) -> Decision:
            filled = label.copy()
            filled[queue[:count]] = future[queue[:count]]
            return judge(self._with(filled))

        def fewest(future: np.ndarray, doubt: Callable[[Decision], int], goal: int) -> np.ndarray:
            return queue[: next(count for count in _ROUNDS if doubt(after(future, count)) <= goal)]

        best, least = None, _doubt(decision)
        for future in (expected, *(draws < chance for chance in others)):
            if least and (left := _doubt(after(future, _ROUNDS[-1]))) < least:
                best, least = future, left
        if best is not None:
            return Round(fewest(best, _doubt, least), best is expected, not least)
        if (left := _open(after(expected, SHEET_ROWS))) < _open(decision):
            return Round(fewest(expected, _open, left), True, False)
        return Round(queue[:0], False, False)

    @functools.cached_property
    def _kinds(self) -> dict[str, np.ndarray]:
        old, new = self.comments["old"].to_numpy(), self.comments["new"].to_numpy()
        return {
            name: CLEARED * (old > before) + NEWLY_FLAGGED * (new > after)
            for name, (before, after) in self.thresholds.items()
        }

    @functools.cached_property
    def _level(self) -> np.ndarray:
        """Grades the scores by their ranks, in halves of a standard deviation."""
        ranks = self.comments[["old", "new"]].rank().mean(axis=1).to_numpy()
        return np.asarray(np.round(2 * scipy.special.ndtri(ranks / (len(ranks) + 1))) / 2)

    @functools.cached_property
    def _worth(self) -> np.ndarray:
        kinds = np.array(list(self._kinds.values()))
        changed = ((kinds != NEITHER) & (kinds != BOTH)).any(axis=0)
        return np.select([changed, kinds.any(axis=0), self._level >= 1], _WORTH[:-1], _WORTH[-1])


def _doubt(decision: Decision) -> int:
    """Returns 0 for a verdict, 1 if only groups that are too small prevent one, and otherwise 2."""
    if decision.verdict != CANNOT_TELL:
        return 0
    return 2 if _open(decision) else 1


def _open(decision: Decision) -> int:
    """Counts the checks that block the candidate, other than for a group that is too small."""
    return sum(not check.skippable for check in decision.failures)


def fingerprint(metrics: pd.DataFrame) -> str:
    """Identifies results by the figures that a review leaves as they are."""
    return of_value(list(metrics.loc[metrics["metric"].isin(["threshold", FLAGS]), "value"]))
