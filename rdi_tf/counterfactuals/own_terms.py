"""Adds a user's own terms to those of a template file."""

import functools
import re
import unicodedata
from collections.abc import Mapping

from rdi_tf.counterfactuals.mentions import UNSPACED, Words
from rdi_tf.counterfactuals.schema import Axis, Pattern, Primary, Swap, Term, Tie
from rdi_tf.data.columns import key

_AXIS = "own terms"


def add_terms(primary: Primary, given: Mapping[str, str]) -> tuple[Primary, tuple[str, ...]]:
    """`primary` with the `given` terms, and their groups. A blank group is the term's own."""
    terms, spellings = (
        list(primary.terms),
        dict(primary.matching.spellings if primary.matching else {}),
    )
    known: dict[str, tuple[str, ...]] = {
        key(group): (group,) for term in terms for group in term.groups
    }
    known |= {key(term.groups[0]): term.groups for term in reversed(terms)}
    written = _owners([term.forms for term in terms])
    only_found = _owners([spellings.get(term.name, {}) for term in terms])
    added, asked, groups = [], [], []
    for word, group in given.items():
        owner = written.get(word.lower(), only_found.get(word.lower()))
        if group or owner is None:
            named = known.setdefault(key(group or word), (group or word,))
        else:
            named = terms[owner].groups
        groups.append(named[0])
        if owner is not None and word.lower() in written:
            terms[owner] = _asked_for(terms[owner], word, named)
            asked.append(owner)
            continue
        pattern = _pattern(primary, word)
        unspaced = bool(re.search(f"[{UNSPACED}]", word))
        added.append(Term(groups=named, forms=_around(word, pattern.forms), inside_words=unspaced))
        spellings[added[-1].name] = _around(word, pattern.found)

    own = [*added, *(terms[number] for number in dict.fromkeys(asked))]
    hidden = {word.lower() for word in given}
    # The user's come first, since a spelling belongs to the first term that has it.
    changes = {
        "terms": (*added, *terms),
        "not_mentions": tuple(p for p in primary.not_mentions if p.lower() not in hidden),
        "axes": _axes(primary, terms, own) if primary.axes else {},
        "matching": primary.matching
        and primary.matching.model_copy(update={"spellings": spellings}),
    }
    return primary.model_copy(update=changes), tuple(dict.fromkeys(groups))


def _owners(forms: list[dict[str, tuple[str, ...]]]) -> dict[str, int]:
    return {s.lower(): i for i, own in enumerate(forms) for form in own.values() for s in form}


def _asked_for(term: Term, word: str, groups: tuple[str, ...]) -> Term:
    """A term that the file has already is now trained on, and found wherever `word` stands."""
    changes = {
        "groups": tuple(dict.fromkeys([*groups, *term.groups])),
        "reserved": False,
        "unmatched": tuple(s for s in term.unmatched if s.lower() != word.lower()),
        "only_before_people": tuple(
            s for s in term.only_before_people if s.lower() != word.lower()
        ),
    }
    return term.model_copy(update=changes)


def _pattern(primary: Primary, word: str) -> Pattern:
    if _script(word) == _script(primary.terms[0].name):
        for pattern in primary.own_terms:
            if not pattern.endings or word.lower().endswith(pattern.endings):
                return pattern
    forms = [form for term in primary.terms for form in term.forms]
    return Pattern(forms=dict.fromkeys(forms, "{term}"))


def _around(word: str, forms: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {form: (text.replace("{term}", word),) for form, text in forms.items()}


@functools.cache
def _script(word: str) -> str:
    """Such as LATIN. Those without spaces are one, since Japanese mixes three."""
    if re.search(f"[{UNSPACED}]", word):
        return "UNSPACED"
    return unicodedata.name(next(filter(str.isalpha, word), "a"), "").partition(" ")[0]


def _axes(primary: Primary, terms: list[Term], own: list[Term]) -> dict[str, Axis]:
    """A term of a group that is swapped already joins its axis. The others share a new one."""
    axes, loose = dict(primary.axes), []
    like: dict[str, tuple[str, str]] = {}
    for term in primary.terms:
        for title, axis in axes.items():
            if any(term.name in swap.replace for swap in axis.swaps):
                like.setdefault(term.groups[0], (title, term.name))
    swapped = {name for axis in axes.values() for swap in axis.swaps for name in swap.replace}
    for term in own:
        if term.name in swapped:
            continue
        if term.groups[0] in like and _script(term.name) == _script(terms[0].name):
            title, name = like[term.groups[0]]
            axes[title] = _joined(axes[title], name, term.name)
        else:
            loose.append(term)
    swaps = [
        Swap(replace=(term.name,), by=by) for term in loose if (by := _partners(term, loose, terms))
    ]
    return axes | ({_AXIS: Axis(swaps=tuple(swaps), anywhere=True)} if swaps else {})


def _joined(axis: Axis, like: str, name: str) -> Axis:
    """`axis`, on which `name` is replaced as `like` is, and is itself no tie."""
    swaps = [Swap(replace=(name,), by=swap.by) for swap in axis.swaps if like in swap.replace]
    ties = [
        Tie(
            terms=(*tie.terms, name) if like in tie.terms else tie.terms,
            words=tuple(word for word in tie.words if not Words([word]).begin(name)),
            nearby=tuple(word for word in tie.nearby if not Words([word]).begin(name)),
        )
        for tie in axis.ties
    ]
    return axis.model_copy(update={"swaps": (*axis.swaps, *swaps), "ties": tuple(ties)})


def _partners(term: Term, own: list[Term], others: list[Term]) -> tuple[str, ...]:
    """The user's terms of the same script and forms; failing those, any of the file's."""
    alike = [
        other
        for other in own
        if other.groups[0] != term.groups[0]
        and other.forms.keys() == term.forms.keys()
        and _script(other.name) == _script(term.name)
    ]
    return tuple(other.name for other in alike or [t for t in others if not t.pool])
