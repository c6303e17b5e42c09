"""Everyday words for groups, rates and lists."""

from collections.abc import Iterable

from rdi_tf.data.table import key
from rdi_tf.evaluation.catalog import FALSE_FLAGS, MISSES
from rdi_tf.evaluation.harms import Share
from rdi_tf.evaluation.results import ALL

COMMENT, SENTENCE = "comment", "test sentence"
# Jigsaw's and WILDS's columns, which mark who a comment is about. Other groups keep their names.
_PEOPLE = {
    "male": "men",
    "female": "women",
    "other_gender": "other genders",
    "homosexual_gay_or_lesbian": "gay or lesbian people",
    "other_sexual_orientation": "other sexual orientations",
    "other_religion": "other religions",
    "other_religions": "other religions",
    "other_race_or_ethnicity": "other races or ethnicities",
    "physical_disability": "physical disability",
    "intellectual_or_learning_disability": "intellectual or learning disability",
    "psychiatric_or_mental_illness": "mental illness",
    "other_disability": "other disabilities",
    "atheist": "atheists",
    **{name.lower(): f"{name}s" for name in ("Buddhist", "Christian", "Hindu", "Muslim")},
    **{
        name.lower(): f"{name} people"
        for name in (
            "Asian", "bisexual", "black", "gay", "heterosexual", "Jewish", "Latino", "LGBTQ",
            "transgender", "white",
        )
    },
}  # fmt: skip


def rows_of(noun: str, metric: str, *groups: str, intent: str = ALL, most: int = 4) -> str:
    """Names the rows that a rate is a share of, such as "harmless comments about Muslims"."""
    kind = {FALSE_FLAGS: "harmless", MISSES: "toxic"}.get(metric, "")
    words = kind, intent * (intent != ALL), f"{noun}s", about(*groups, most=most)
    return " ".join(filter(None, words))


def people(group: str) -> str:
    """A group's name in a sentence."""
    return _PEOPLE.get(key(group), f"the group “{group}”")


def title(group: str) -> str:
    """A group's name at the head of a row."""
    if group == ALL:
        return "All comments"
    named = (_PEOPLE.get(key(part), "") for part in group.split(" & "))
    return " & ".join(
        name[:1].upper() + name[1:] or part
        for name, part in zip(named, group.split(" & "), strict=True)
    )


def about(*groups: str, most: int = 4) -> str:
    """Narrows a noun to the rows of any of `groups`."""
    named = [group for group in dict.fromkeys(groups) if group != ALL]
    if not named:
        return ""
    if all(key(group) in _PEOPLE for group in named):
        return f"about {listed(map(people, named), most)}"
    return f"in the group{'s' if len(named) > 1 else ''} {listed([f'“{g}”' for g in named], most)}"


def listed(names: Iterable[str], most: int = 4, conjunction: str = "and") -> str:
    """Joins names into a phrase, and counts those beyond the `most` that it shows."""
    names = list(names)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percents(*rates: float) -> list[str]:
    """Formats rates as percentages, with one decimal or as many as tell them apart."""
    digits = len(str(max(scale_of(*rates), 1000))) - 3
    return [f"{round(100 * rate, digits):g}%" for rate in rates]


def scale_of(*rates: float) -> int:
    """The round number out of which `rates` still differ from each other, and from none or all."""
    distinct = {0.0, 1.0, *rates}
    for scale in (100, 1000, 10_000):
        if len({round(rate * scale) for rate in distinct}) == len(distinct):
            return scale
    return 100_000


def out_of(share: Share, scale: int = 100) -> str:
    """A rate as "70 of 100", or where there are fewer rows than that, as "24 of 28 (86%)"."""
    if share.n < scale:
        return f"{share.count:,} of {share.n:,} ({share.rate:.0%})"
    return f"{round(share.rate * scale):,} of {scale:,}"


INTENT_CAVEAT = (
    "Where the data gives no intent, it comes from a model trained mostly on written examples, and "
    "is not checked on your comments. When we checked the default one on English news comments, "
    "directed was nearly always right, but descriptive only about half the time, and on Reddit "
    "replies it was little better than chance. Read the intent slices as leads to follow up."
)
