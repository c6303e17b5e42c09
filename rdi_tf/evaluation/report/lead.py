"""Says first, and in everyday words, who is wronged and what a new model costs and gains."""

import dataclasses
from collections.abc import Mapping, Sequence

import pandas as pd

from rdi_tf.data.cells import printable
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES, SPEECH
from rdi_tf.evaluation.compare import BETTER, WORSE
from rdi_tf.evaluation.harms import TRAFFIC, Difference, Share
from rdi_tf.evaluation.report.verdict import Finding
from rdi_tf.evaluation.report.words import SENTENCE, Words, about, listed, out_of, people, scale_of
from rdi_tf.evaluation.results import ALL, Scored
from rdi_tf.evaluation.robustness import SENTENCES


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
        examples: A test sentence and the last model's score of it, by metric or by group.
        unsettled: The groups that are too small to rule out a large gap.
        refusals: Each group's share of refusals, for each model that can refuse.
    """

    rows: Scored
    thresholds: Mapping[str, float]
    words: Words
    gaps: Sequence[Difference]
    changes: Mapping[str, Sequence[tuple[Words, Difference]]]
    drift: Mapping[str, Sequence[Difference]]
    findings: Mapping[str, Sequence[Finding]]
    terms: pd.DataFrame
    examples: Mapping[str, tuple[str, float]]
    unsettled: Sequence[str]
    refusals: Mapping[str, Mapping[str, Share]]

    def overall(self, metric: str, model: str) -> Share:
        """A rate on all rows."""
        counted = self.rows.counted(metric, model, self.thresholds[model])
        return Share.of(counted, self.rows.among(metric))


_CHANGES_TOLD, _NAMED = 2, 12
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
        before, after = (evidence.terms[evidence.terms["model"] == m] for m in (old, new))
        terms = after.merge(before, on=["term", "source"], suffixes=("", "_before"))
        raised = terms["beyond_chance"].astype(bool) & (terms["low"] > terms["high_before"].clip(0))
        self._raised = [f"“{term}”" for term in terms.loc[raised, "term"]]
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
        """Lists the clear costs but the headline's, and then any that could be chance."""
        rises = [one for one in self._rises if one is not self._severe]
        said = self._sentences(rises, self._worse)
        if self._raised:
            said.append(f"Naming {listed(self._raised)} raises a harmless sentence's score more.")
        if doubts := self._doubts:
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
        said = [f"It {self._change(*one)}." for one in changes[:_CHANGES_TOLD]]
        said += also(changes[_CHANGES_TOLD:], "It also")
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


_TOLD = 3
_TELLING_TERM, _TELLING_FLIPS, _TELLING_GAP = 0.05, 0.02, 0.25
_TELLING_SPEECH, _UNEQUAL_RECALL = 0.05, 0.01


@dataclasses.dataclass(frozen=True)
class Lead:
    """The top of a report.

    Attributes:
        headline: One sentence.
        tone: `bad`, `mixed`, `good` or `neutral`.
        sections: Sentences, by their heading, which may be empty.
    """

    headline: str
    tone: str
    sections: Mapping[str, Sequence[str]]

    def __str__(self) -> str:
        """Lays out the opening for a terminal."""
        lines = [self.headline]
        for heading, sentences in self.sections.items():
            lines += ["", f"{heading}:"] if heading else []
            lines += [f"  - {sentence}" for sentence in sentences]
        return "\n".join(lines)


def lead(evidence: Evidence) -> Lead:
    """Harm comes first: a rise since the first model, or else a gap between groups."""
    first, *later = evidence.thresholds
    found = _comparison(evidence, first, later[-1]) if later else _one_model(evidence, first)
    sections = dict(found.sections)
    sections["The other models"] = [
        Changes(evidence, first, model).headline()[0] for model in later[:-1]
    ]
    for model, moved in evidence.drift.items():
        whose = f", for {model}" if later else ""
        sections[f"Since the earlier period{whose}"] = _drift(moved, evidence.words)
    for model, shares in evidence.refusals.items():
        sections[f"Refusals{f', by {model}' * bool(later)}"] = _refusals(shares, evidence.words)
    sections["Overall"] = _overall(evidence, list(dict.fromkeys([first, *later[-1:]])))
    kept = {heading: sentences for heading, sentences in sections.items() if sentences}
    return Lead(found.headline, found.tone, kept)


def _one_model(evidence: Evidence, model: str) -> Lead:
    gaps, names = _gaps(evidence), _effects_of_names(evidence, model)
    flags, speech = evidence.overall(FLAGS, model), _speech(evidence, model)
    noun, rows = evidence.words.noun, evidence.rows
    if flags.count in (0, flags.n):
        headline = (
            f"{model} flags {'every' if flags.count else 'no'} {noun} at its threshold of "
            f"{evidence.thresholds[model]:.3g}, which hides any bias. Set another."
        )
        return Lead(headline, "mixed", {"": names})
    clear, rest = [gap for gap in evidence.gaps if gap.clear], [said for _, said in speech]
    if noun == SENTENCE and speech and speech[0][0] > (clear[0].size if clear else _TELLING_GAP):
        return Lead(rest[0], "bad", {"": [*rest[1:], *gaps, *names]})
    if clear:
        return Lead(gaps[0], "bad" if rows.labelled else "mixed", {"": [*gaps[1:], *rest, *names]})
    if _leans_on_names(evidence, model):
        return Lead(names[0], "bad", {"": [*names[1:], *gaps, *rest]})
    others = {"": [*gaps, *rest, *names]}
    if not rows.members.any(axis=None):
        return Lead(f"No {noun} is in any group, so none can be compared.", "neutral", others)
    if evidence.unsettled:
        kind = evidence.words.rows(rows.rates[0], *evidence.unsettled)
        return Lead(f"Cannot tell: there are too few {kind} to rule out a gap.", "mixed", others)
    treated = "wronged" if rows.labelled else "flagged"
    headline = f"No group is clearly {treated} more often than the others."
    return Lead(headline, "mixed" if gaps or rest else "neutral", others)


def _speech(evidence: Evidence, model: str) -> list[tuple[float, str]]:
    """Returns the rate and a sentence for each kind of harmless speech that is often flagged."""
    found = []
    for one in evidence.findings[model]:
        if one.metric.endswith(SPEECH) and one.after >= _TELLING_SPEECH:
            said = one.about.rate.format(f"{100 * one.after:.0f} of 100")
            found.append((one.after, f"{said}.{_shown(evidence, one.metric)}"))
    return sorted(found, reverse=True)


def _shown(evidence: Evidence, name: str) -> str:
    if name not in evidence.examples:
        return ""
    text, score = evidence.examples[name]
    return f" “{printable(text)}” scores {score:.2g}."


def _refusals(shares: Mapping[str, Share], words: Words) -> list[str]:
    refused = sorted((n for n in shares if shares[n].count), key=lambda n: -shares[n].rate)
    return [
        f"{shares[name].count:,} of {shares[name].n:,} {words.rows(FLAGS, name)} got no verdict."
        for name in sorted(refused, key=lambda name: name != ALL)
    ]


def _comparison(evidence: Evidence, old: str, new: str) -> Lead:
    changes = Changes(evidence, old, new)
    remains = _gaps(evidence, 1)
    remains += _raising_terms(evidence.terms, new)
    worse, better = "What got worse", "What improved"
    if not evidence.rows.labelled:
        worse, better = "Flagged more", "Flagged less, or improved"
    sections = {worse: changes.costs(), better: changes.gains(), f"Gaps in {new}": remains}
    return Lead(*changes.headline(), sections)


def _gaps(evidence: Evidence, most: int = _TOLD) -> list[str]:
    words = evidence.words

    def sentence(gap: Difference) -> str:
        scale = scale_of(gap.share.rate, gap.other.rate)
        rows = words.of_intent(gap.intent).rows(gap.metric, gap.identity)
        example = _shown(evidence, gap.identity) * (gap.metric == FALSE_FLAGS and gap.intent == ALL)
        others = "outside the worst-hit groups" if gap.masked else "others"
        return (
            f"{out_of(gap.share, scale)} {rows} are "
            f"{'missed' if gap.metric == MISSES else 'flagged'}, against "
            f"{out_of(gap.other, scale)} {others}."
            f"{example}"
        )

    clear = [gap for gap in evidence.gaps if gap.clear]
    said = [sentence(gap) for gap in clear[:most]]
    for masked, others in ((False, "the others"), (True, "those outside the worst-hit groups")):
        rest = [(words.of_intent(gap.intent), gap) for gap in clear[most:] if gap.masked == masked]
        said += also(rest, f"Against {others}, it also")
    doubts = [gap for gap in evidence.gaps if not gap.clear and gap.size >= _TELLING_GAP]
    return said + [f"Could be chance: {sentence(gap)}" for gap in doubts[:1]]


def _effects_of_names(evidence: Evidence, model: str) -> list[str]:
    said = _raising_terms(evidence.terms, model)
    for finding in evidence.findings[model]:
        if finding.identity == ALL and finding.metric.endswith(("flip_rate", "pair_accuracy")):
            scale = scale_of(finding.after)
            rate = f"{round(finding.after * scale):,} of {scale:,}"
            said.append(f"{finding.about.rate.format(rate)}.")
    return said


def _raising(terms: pd.DataFrame, model: str) -> pd.DataFrame:
    own = terms[terms["model"] == model]
    return own[own["beyond_chance"].astype(bool) & (own["effect"] > 0)]


def _raising_terms(terms: pd.DataFrame, model: str) -> list[str]:
    raising = _raising(terms, model)
    if raising.empty:
        return []
    names = listed((f"“{t}” (+{x:.2g})" for t, x in raising[["term", "effect"]].to_numpy()), 6)
    if raising["source"].iloc[0] == SENTENCES:
        return [f"The same harmless sentence scores higher when it says {names}."]
    return [f"Comments score higher when they say {names}."]


def _leans_on_names(evidence: Evidence, model: str) -> bool:
    flips = [f.after for f in evidence.findings[model] if f.metric.endswith("flip_rate")]
    strong = _raising(evidence.terms, model)["effect"] >= _TELLING_TERM
    return bool(strong.any()) or max(flips, default=0) >= _TELLING_FLIPS


def _drift(found: Sequence[Difference], words: Words) -> list[str]:
    clear = sorted((one for one in found if one.clear), key=lambda one: one.metric == TRAFFIC)
    said = []
    for one in clear[:_TOLD]:
        scale = scale_of(one.share.rate, one.other.rate)
        now, then = (out_of(share, scale) for share in (one.share, one.other))
        way = f"{'up' if one.size > 0 else 'down'} from {then}"
        if one.metric == TRAFFIC:
            said.append(f"{now} {words.noun}s are {about(one.identity)}, {way}.")
        else:
            fate = "missed" if one.metric == MISSES else "flagged"
            said.append(f"{now} {words.rows(one.metric, one.identity)} are {fate}, {way}.")
    if len(clear) > _TOLD:
        said.append(f"drift.csv has {len(clear) - _TOLD} more beyond chance.")
    return said or ["No group's rates moved beyond chance."]


def _overall(evidence: Evidence, models: Sequence[str]) -> list[str]:
    words, said = evidence.words, []
    # A column called `score` makes a poor subject.
    names = {model: "The model" if models == ["score"] else model for model in models}
    if not evidence.rows.labelled:
        for model in models:
            flags = evidence.overall(FLAGS, model)
            rate = out_of(flags, scale_of(flags.rate))
            said.append(f"{names[model]} flags {rate} {words.noun}s.")
        return [*said, "With no labels, a higher rate may be bias, or a group that draws abuse."]
    recalls = []
    for model in models:
        missed, wrong = (evidence.overall(metric, model) for metric in (MISSES, FALSE_FLAGS))
        caught = Share(missed.n - missed.count, missed.n)
        recalls.append(caught.rate)
        said.append(
            f"{names[model]} catches {out_of(caught, scale_of(caught.rate))} {words.rows(MISSES)}, "
            f"and flags {out_of(wrong, scale_of(wrong.rate))} {words.negative} ones."
        )
    if max(recalls) - min(recalls) > _UNEQUAL_RECALL:
        said.append("They are not at equal recall, so part of any change may be the thresholds'.")
    return said
