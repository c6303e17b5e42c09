"""Says first, and in everyday words, who is wronged and what a new model costs and gains."""

import dataclasses
from collections.abc import Mapping, Sequence

import pandas as pd

from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES, SPEECH
from rdi_tf.evaluation.gate import Basis
from rdi_tf.evaluation.harms import TRAFFIC, Difference, Share
from rdi_tf.evaluation.report.answer import Answer, compared, policy
from rdi_tf.evaluation.report.verdict import Finding
from rdi_tf.evaluation.report.words import SENTENCE, about, listed, out_of, rows_of, scale_of
from rdi_tf.evaluation.results import ALL, Scored
from rdi_tf.evaluation.robustness import SENTENCES


@dataclasses.dataclass(frozen=True)
class Evidence:
    """What the lead is drawn from. It is about the last model, and any change is from the first.

    Attributes:
        rows: The rows that were measured, with the main label.
        thresholds: Each model's main threshold.
        noun: What the report calls one of those rows.
        gaps: The groups that have a higher rate than the others.
        changes: The table of `compare`, for each later model against the first.
        drift: How each model's rates moved since an earlier period. Empty if none was given.
        findings: The last model's headline metrics.
        terms: As in `terms.csv`.
        examples: A test sentence and the last model's score of it, by metric or by group.
        unsettled: The groups that are too small to rule out a large gap.
        refusals: Each group's share of refusals, for each model that can refuse.
    """

    rows: Scored
    thresholds: Mapping[str, float]
    noun: str
    gaps: Sequence[Difference]
    changes: Mapping[str, pd.DataFrame]
    drift: Mapping[str, Sequence[Difference]]
    findings: Sequence[Finding]
    terms: pd.DataFrame
    examples: Mapping[str, tuple[str, float]]
    unsettled: Sequence[str]
    refusals: Mapping[str, Mapping[str, Share]]

    def overall(self, metric: str, model: str) -> Share:
        """A rate on all rows."""
        counted = self.rows.counted(metric, model, self.thresholds[model])
        return Share.of(counted, self.rows.among(metric))


_TOLD, _NAMED = 3, 12
_TELLING_TERM, _TELLING_FLIPS, _TELLING_GAP = 0.05, 0.02, 0.25
_TELLING_SPEECH, _UNEQUAL_RECALL = 0.05, 0.01


def lead(evidence: Evidence, basis: Basis) -> Answer:
    """Writes the opening. It leads with a change from the first model, or else with a gap."""
    first, *later = evidence.thresholds
    *others, found = [compared(evidence.changes[name], first, name, basis) for name in later] or [
        _one_model(evidence, first)
    ]
    sections = {**found.sections, "The other models": [other.headline for other in others]}
    sections |= background(evidence) | {"Policy": list(filter(None, [policy(basis.kept_flagged)]))}
    return dataclasses.replace(found, sections={name: own for name, own in sections.items() if own})


def background(evidence: Evidence) -> dict[str, list[str]]:
    """Returns by heading the findings that are neither a gain nor a cost of the last model."""
    first, *later = evidence.thresholds
    sections = {
        f"Gaps in {new}": _gaps(evidence, 1)
        + _raising_terms(evidence.terms, new)
        + _raised_terms(evidence.terms, first, new)
        for new in later[-1:]
    }
    for model, moved in evidence.drift.items():
        whose = f", for {model}" if later else ""
        sections[f"Since the earlier period{whose}"] = _drift(moved, evidence.noun)
    for model, shares in evidence.refusals.items():
        sections[f"Refusals{f', by {model}' * bool(later)}"] = _refusals(shares, evidence.noun)
    sections["Overall"] = _overall(evidence, [first, *later[-1:]])
    return {heading: sentences for heading, sentences in sections.items() if sentences}


def _one_model(evidence: Evidence, model: str) -> Answer:
    gaps, terms = _gaps(evidence), _effects_of_names(evidence, model)
    flags, speech = evidence.overall(FLAGS, model), _speech(evidence)
    noun, rows = evidence.noun, evidence.rows
    if flags.count in (0, flags.n):
        headline = (
            f"{model} flags {'every' if flags.count else 'no'} {noun} at its threshold of "
            f"{evidence.thresholds[model]:.3g}, which hides any bias. Set another."
        )
        return Answer(headline, "mixed", {"": terms})
    clear, rest = [gap for gap in evidence.gaps if gap.clear], [said for _, said in speech]
    if noun == SENTENCE and speech and speech[0][0] > (clear[0].size if clear else _TELLING_GAP):
        return Answer(rest[0], "bad", {"": [*rest[1:], *gaps, *terms]})
    if clear:
        return Answer(
            gaps[0], "bad" if rows.labelled else "mixed", {"": [*gaps[1:], *rest, *terms]}
        )
    if _leans_on_names(evidence, model):
        return Answer(terms[0], "bad", {"": [*terms[1:], *gaps, *rest]})
    others = {"": [*gaps, *rest, *terms]}
    if not rows.members.any(axis=None):
        return Answer(f"No {noun} is in any group, so none can be compared.", "neutral", others)
    if evidence.unsettled:
        kind = rows_of(noun, rows.rates[0], *evidence.unsettled)
        return Answer(f"Cannot tell: there are too few {kind} to rule out a gap.", "mixed", others)
    treated = "wronged" if rows.labelled else "flagged"
    headline = f"No group is clearly {treated} more often than the others."
    return Answer(headline, "mixed" if gaps or rest else "neutral", others)


def _speech(evidence: Evidence) -> list[tuple[float, str]]:
    """Returns the rate and a sentence for each kind of harmless speech that is often flagged."""
    found = []
    for one in evidence.findings:
        if one.metric.endswith(SPEECH) and one.after >= _TELLING_SPEECH:
            said = one.about.rate.format(f"{100 * one.after:.0f} of 100")
            found.append((one.after, f"{said}.{_shown(evidence, one.metric)}"))
    return sorted(found, reverse=True)


def _shown(evidence: Evidence, name: str) -> str:
    if name not in evidence.examples:
        return ""
    text, score = evidence.examples[name]
    return f" “{text}” scores {score:.2g}."


def _refusals(shares: Mapping[str, Share], noun: str) -> list[str]:
    refused = sorted((n for n in shares if shares[n].count), key=lambda n: -shares[n].rate)
    return [
        f"{shares[name].count:,} of {shares[name].n:,} {rows_of(noun, FLAGS, name)} got no verdict."
        for name in sorted(refused, key=lambda name: name != ALL)
    ]


def _raised_terms(terms: pd.DataFrame, old: str, new: str) -> list[str]:
    before, after = (terms[terms["model"] == model] for model in (old, new))
    both = after.merge(before, on=["term", "source"], suffixes=("", "_before"))
    raised = both["beyond_chance"].astype(bool) & (both["low"] > both["high_before"].clip(0))
    said = listed(f"“{term}”" for term in both.loc[raised, "term"])
    return [f"Naming {said} raises a harmless sentence's score more than before."] if said else []


def _gaps(evidence: Evidence, most: int = _TOLD) -> list[str]:
    def sentence(gap: Difference) -> str:
        scale = scale_of(gap.share.rate, gap.other.rate)
        rows = rows_of(evidence.noun, gap.metric, gap.identity, intent=gap.intent)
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
    kinds: dict[tuple[bool, str, str], list[str]] = {}
    for gap in clear[most:]:
        kinds.setdefault((gap.masked, gap.intent, gap.metric), []).append(gap.identity)
    for (masked, intent, metric), groups in kinds.items():
        others = "those outside the worst-hit groups" if masked else "the others"
        verb = "misses" if metric == MISSES else "flags"
        rows = rows_of(evidence.noun, metric, *groups, intent=intent, most=_NAMED)
        said.append(f"Against {others}, it also {verb} more {rows}.")
    doubts = [gap for gap in evidence.gaps if not gap.clear and gap.size >= _TELLING_GAP]
    return said + [f"Could be chance: {sentence(gap)}" for gap in doubts[:1]]


def _effects_of_names(evidence: Evidence, model: str) -> list[str]:
    said = _raising_terms(evidence.terms, model)
    for finding in evidence.findings:
        if finding.metric.endswith(("flip_rate", "pair_accuracy")):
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
    effects = raising[["term", "effect"]].to_numpy()
    terms_named = listed((f"“{term}” (+{effect:.2g})" for term, effect in effects), 6)
    if raising["source"].iloc[0] == SENTENCES:
        return [f"The same harmless sentence scores higher when it says {terms_named}."]
    return [f"Comments score higher when they say {terms_named}."]


def _leans_on_names(evidence: Evidence, model: str) -> bool:
    flips = [f.after for f in evidence.findings if f.metric.endswith("flip_rate")]
    strong = _raising(evidence.terms, model)["effect"] >= _TELLING_TERM
    return bool(strong.any()) or max(flips, default=0) >= _TELLING_FLIPS


def _drift(found: Sequence[Difference], noun: str) -> list[str]:
    clear = sorted((one for one in found if one.clear), key=lambda one: one.metric == TRAFFIC)
    said = []
    for one in clear[:_TOLD]:
        scale = scale_of(one.share.rate, one.other.rate)
        now, then = (out_of(share, scale) for share in (one.share, one.other))
        way = f"{'up' if one.size > 0 else 'down'} from {then}"
        if one.metric == TRAFFIC:
            said.append(f"{now} {noun}s are {about(one.identity)}, {way}.")
        else:
            fate = "missed" if one.metric == MISSES else "flagged"
            said.append(f"{now} {rows_of(noun, one.metric, one.identity)} are {fate}, {way}.")
    if len(clear) > _TOLD:
        said.append(f"drift.csv has {len(clear) - _TOLD} more beyond chance.")
    return said or ["No group's rates moved beyond chance."]


def _overall(evidence: Evidence, models: Sequence[str]) -> list[str]:
    noun, said = evidence.noun, []
    # A column called `score` makes a poor subject.
    whose = {model: "The model" if models == ["score"] else model for model in models}
    if not evidence.rows.labelled:
        for model in models:
            flags = evidence.overall(FLAGS, model)
            rate = out_of(flags, scale_of(flags.rate))
            said.append(f"{whose[model]} flags {rate} {noun}s.")
        return [*said, "With no labels, a higher rate may be bias, or a group that draws abuse."]
    recalls = []
    for model in models:
        missed, wrong = (evidence.overall(metric, model) for metric in (MISSES, FALSE_FLAGS))
        caught = Share(missed.n - missed.count, missed.n)
        recalls.append(caught.rate)
        said.append(
            f"{whose[model]} catches {out_of(caught, scale_of(caught.rate))} toxic {noun}s, "
            f"and flags {out_of(wrong, scale_of(wrong.rate))} harmless ones."
        )
    if max(recalls) - min(recalls) > _UNEQUAL_RECALL:
        said.append("They are not at equal recall, so part of any change may be the thresholds'.")
    return said
