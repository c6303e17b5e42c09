"""Counterfactuals over pronoun gender and profession. Importing this loads no framework."""

import dataclasses
import itertools
import os
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdi_tf.counterfactuals.templates import Group, Templates, draw_groups, load_templates
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.papers.coref.marks import CANDIDATE, PRONOUN, unmarked
from rdi_tf.papers.coref.pairs import Pairs
from rdi_tf.papers.coref.pronouns import FORMS, GENDER, swap_pronouns

_BUILT_IN = Path(__file__).with_name("coreference_en.yaml")
_SPANS = (r"<([^<>]+)>", r"\[([^\[\]]+)\]", r"\(([^()]+)\)")
_CHECKED = 500
_COMMON_NOUN = re.compile(r"(?:[Tt]he|[Aa]n?|[Tt]h(?:is|at)|[Mm]y|[Oo]ur|[Yy]our)(?: [a-z-]+){1,2}")
_GENDERED_NOUN = re.compile(
    r"(m[ae]n|ess|mother|father|son|daughter|wife|girl|boy|master)s?\b|\b(lady|lad|lass|maid\w*|"
    r"brother|sister|husband|aunt|uncle|niece|nephew|king|queen|prince|lord|duke|earl|baron\w*|"
    r"widow\w*|bride\w*|fellow|chap|guy|dame|damsel|nun|monk|priest|landl\w+|hero\w*|squire|knight|"
    r"papa|mamma|mum|mom|dad|sir|madam|youth|bachelor|spinster|matron|witch|male|female)s?\b"
)


def load_pair_templates(path: str | os.PathLike[str] | None = None) -> Templates:
    """Reads coreference templates; by default the built-in, model-written English set."""
    templates = load_templates(path or _BUILT_IN)
    for group in itertools.islice(draw_groups(templates, 0), _CHECKED):
        for text in itertools.chain(*group.text):
            if any(len(re.findall(span, text)) != 1 for span in _SPANS):
                raise InputError(
                    f"{path}: frame {group.frame!r} needs one <pronoun>, one [antecedent] and one "
                    f"(rival) in each text: {text!r}."
                )
    return templates


def pair_dataset(
    pairs: Pairs | None,
    templates: str | os.PathLike[str] | Templates | None = None,
    *,
    batch_size: int = BATCH_SIZE,
    groups: int = 8,
    seed: int = 0,
    balance: str = "none",
    swaps: bool = True,
) -> Any:
    """Like `rdi_dataset`, for a `SpanPairClassifier`. Use it with `RDI(invariant=True)`.

    Args:
        pairs: Real rows to replay.
        templates: A file of them. Default: the built-in set.
        batch_size: Real pairs a step.
        groups: Sentences drawn a step. Each is put in two genders and with its two professions
            either way round, and is asked about both of its people.
        seed: The same seed gives the same batches.
        balance: As in `comment_dataset`.
        swaps: Also change the gender in real pairs whose candidate implies none.
    """
    from rdi_tf.training.datasets import counterfactual_dataset

    chosen = templates if isinstance(templates, Templates) else load_pair_templates(templates)
    if groups < 1:
        raise InputError(f"`groups` counts {groups}; at least 1 is needed.")

    def draw() -> Iterator[list[Group]]:
        drawn = draw_groups(chosen, seed)
        while True:
            yield [pair for group in itertools.islice(drawn, groups) for pair in both_pairs(group)]

    return counterfactual_dataset(
        pairs,
        draw,
        lambda pair, _, rng: swap_gender(pair, rng) if swaps else None,
        batch_size=batch_size,
        seed=seed,
        balance=balance,
    )


def both_pairs(group: Group) -> Iterator[Group]:
    """Returns `group` with its antecedent as the candidate, and again with its rival.

    In both, the secondary attribute is the profession of the person who is asked about.
    """
    for asked, labels, order in ((1, group.labels, 1), (2, [0, 0], -1)):

        def marked(text: str, asked: int = asked) -> str:
            for number, span in enumerate(_SPANS):
                ends = {0: PRONOUN, asked: CANDIDATE}.get(number, "")
                text = re.sub(span, rf"{ends[:1]}\1{ends[1:]}", text)
            return text

        text = [[marked(cell) for cell in row[::order]] for row in group.text]
        yield dataclasses.replace(group, text=text, labels=labels)


def swap_gender(pair: str, rng: random.Random) -> str | None:
    """`pair` with its pronouns in another gender, or None if that could change its label.

    Agreement with a name, with "the king" or with a plural is a fair cue. So the candidate must be
    a common noun such as "the servant", and the pronoun he or she.
    """
    text, (a, b), (c, d) = unmarked(pair)
    old, candidate = GENDER.get(text[a:b].lower(), "neutral"), text[c:d]
    plain = _COMMON_NOUN.fullmatch(candidate) and not _GENDERED_NOUN.search(candidate)
    if old == "neutral" or not plain or candidate.endswith("s"):
        return None
    return swap_pronouns(pair, old, rng.choice([gender for gender in FORMS if gender != old]))
