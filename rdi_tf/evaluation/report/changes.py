"""Says in everyday words what a new model costs and gains."""

import dataclasses
from collections.abc import Mapping, Sequence

import pandas as pd

from rdi_tf.evaluation.catalog import MISSES
from rdi_tf.evaluation.compare import BETTER, WORSE
from rdi_tf.evaluation.harms import Difference, Share
from rdi_tf.evaluation.report.verdict import Finding
from rdi_tf.evaluation.report.words import Words, out_of, people, scale_of
from rdi_tf.evaluation.slices import ALL, Scored


@dataclasses.dataclass(frozen=True)
class Evidence:
    """What the lead is drawn from. It is about the last model, and any change is from the first.

    Attributes:
        rows: With the main label.
        thresholds: By model.
        words: For those rows.
        gaps: Between groups.
        changes: Of each later model, by the words for each label.
        drift: Of each model since an earlier period. Empty if none was given.
        findings: The headline metrics of each later model, or of the only one.
        terms: As in `terms.csv`.
    """

    rows: Scored
    thresholds: Mapping[str, float]
    words: Words
    gaps: Sequence[Difference]
    changes: Mapping[str, Sequence[tuple[Words, Difference]]]
    drift: Mapping[str, Sequence[Difference]]
    findings: Mapping[str, Sequence[Finding]]
    terms: pd.DataFrame

    def overall(self, metric: str, model: str) -> Share:
        """A rate on all rows."""
        counted = self.rows.counted(metric, model, self.thresholds[model])
        return Share.of(counted, self.rows.among(metric))


_TOLD, _NAMED = 2, 12
# A rise is severe if it is this large, or if it doubles a rate and is at least the smaller figure.
_SEVERE, _SEVERE_IF_DOUBLED = 0.1, 0.03
_FAR, _GRAVE = 0.15, 0.5


class Changes:
    """What a `new` model costs and gains."""

    def __init__(self, evidence: Evidence, old: str, new: str) -> None:
        findings = evidence.findings[new]
        self._old, self._new, self._labelled = old, new, evidence.rows.labelled
        found = sorted(evidence.changes[new], key=lambda one: -abs(one[1].size))
        self._rises = [(words, one) for words, one in found if one.clear and one.size > 0]
        self._falls = [(words, one) for words, one in found if one.clear and one.size < 0]
        self._falls.sort(key=lambda one: one[0].positive != evidence.words.positive)
        self._doubts = [(words, one) for words, one in found if not one.clear]
        self._severe = next((one for one in self._rises if self._is_severe(*one)), None)
        told = [f for f in findings if f.identity == ALL and f.about.better]
        self._worse = [f for f in told if f.outcome == WORSE]
        self._better = [f for f in told if f.outcome == BETTER]
        self._improved = {f.metric for f in findings if f.outcome == BETTER}
        self._any_worse = any(f.outcome == WORSE for f in findings)

    def headline(self) -> tuple[str, str]:
        """The sentence and its tone. A model is better only if nothing may have got worse."""
        old, new = self._old, self._new
        cost = self._clause(self._rises, self._worse, "more")
        gain = self._clause(self._falls, self._better, "fewer")
        if not self._labelled:
            if cost or gain:
                return f"Against {old}, {new} {', and '.join(filter(None, [cost, gain]))}.", "mixed"
            return f"No clear difference between {old} and {new}.", "neutral"
        if self._severe:
            words, worst = self._severe
            whom = "" if worst.identity == ALL else f" for {people(worst.identity)}"
            return f"{new} is much worse than {old}{whom}: it {self._change(words, worst)}.", "bad"
        if cost and gain:
            return f"Against {old}, {new} is a trade-off: it {cost}, but {gain}.", "mixed"
        if cost:
            return f"{new} is worse than {old}: it {cost}.", "bad"
        doubt = self._clause(self._doubts, [], "more")
        if doubt and gain and self._doubts[0][1].size < _GRAVE:
            return f"Against {old}, {new} {gain}. It {doubt}, though that could be chance.", "mixed"
        if doubt:
            but = f" It {gain}." if gain else ""
            return f"Against {old}, {new} {doubt}, though that could be chance.{but}", "mixed"
        if gain and self._any_worse:
            return f"Against {old}, {new} {gain}, but some measures below got worse.", "mixed"
        if gain:
            return f"{new} is better than {old}: it {gain}.", "good"
        if self._any_worse:
            return (
                f"{new} errs about as often as {old}, but some measures below got worse.",
                "mixed",
            )
        if self._improved:  # These can move with the scale of the scores, so they prove less.
            gap = "swap_gap" in self._improved
            how = "its scores depend less on which identity is named"
            how = how if gap else "some measures below improved"
            return f"{new} errs about as often as {old}, and {how}.", "neutral"
        return f"No clear difference between {old} and {new}.", "neutral"

    def costs(self) -> list[str]:
        """The clear ones, bar the headline's, then any larger ones that could be chance."""
        rises = [one for one in self._rises if one is not self._severe]
        said = self._sentences(rises, self._worse)
        largest = max((one.size for _, one in self._rises), default=0)
        if doubts := [(words, one) for words, one in self._doubts if one.size > largest]:
            said += [f"Could be chance: it {self._change(*doubts[0])}."]
            said += also(doubts[1:], "Likewise, it")
        return said

    def gains(self) -> list[str]:
        """Lists the gains that are beyond chance."""
        return self._sentences(self._falls, self._better)

    def _is_severe(self, words: Words, rise: Difference) -> bool:
        """Not if the group is spared half as much of the other error, as when a threshold moves."""
        doubled = rise.share.rate >= 2 * rise.other.rate
        spared = [-f.size for w, f in self._falls if (w, f.identity) == (words, rise.identity)]
        large = rise.size >= (_SEVERE_IF_DOUBLED if doubled else _SEVERE)
        return self._labelled and large and max(spared, default=0) < rise.size / 2

    def _sentences(
        self, changes: Sequence[tuple[Words, Difference]], findings: Sequence[Finding]
    ) -> list[str]:
        said = [f"It {self._change(*one)}." for one in changes[:_TOLD]]
        said += also(changes[_TOLD:], "It also")
        for finding in findings:
            better, worse, counts = finding.about.better, finding.about.worse, finding.about.rate
            if counts:
                scale = scale_of(finding.before, finding.after)
                rate = counts.format(f"{round(finding.after * scale):,} of {scale:,}")
                said.append(f"{rate}, against {round(finding.before * scale):,} for {self._old}.")
            else:
                does = better if finding.outcome == BETTER else worse
                said.append(f"It {does} (AUC {finding.before:.3f} to {finding.after:.3f}).")
        return said

    def _change(self, words: Words, change: Difference) -> str:
        scale = scale_of(change.share.rate, change.other.rate)
        now, then = (out_of(share, scale) for share in (change.share, change.other))
        rows = words.rows(change.metric, change.identity)
        return f"{_verb(change.metric)} {now} {rows}, against {then} for {self._old}"

    @staticmethod
    def _clause(
        changes: Sequence[tuple[Words, Difference]], findings: Sequence[Finding], amount: str
    ) -> str:
        """The largest of `changes` with those of its kind, or else the first of `findings`."""
        if changes:
            words, largest = changes[0]
            kin = [c.identity for w, c in changes if (w, c.metric) == (words, largest.metric)]
            far = "far " if abs(largest.size) >= _FAR else ""
            return f"{_verb(largest.metric)} {far}{amount} {words.rows(largest.metric, *kin)}"
        if findings:
            about = findings[0].about
            return about.worse if findings[0].outcome == WORSE else about.better
        return ""


def _verb(metric: str) -> str:
    return "misses" if metric == MISSES else "flags"


def also(rest: Sequence[tuple[Words, Difference]], opening: str) -> list[str]:
    """Names what there was no room to spell out."""
    kinds: dict[tuple[Words, str], list[str]] = {}
    for words, one in rest:
        kinds.setdefault((words, one.metric), []).append(one.identity)
    parts = []
    for (words, metric), groups in kinds.items():
        rows = words.rows(metric, *groups, most=_NAMED)
        overall = " overall" if groups == [ALL] else ""
        parts.append(
            f"{_verb(metric)} {'more' if rest[0][1].size > 0 else 'fewer'} {rows}{overall}"
        )
    return [f"{opening} {'; it '.join(parts)}."] if parts else []
