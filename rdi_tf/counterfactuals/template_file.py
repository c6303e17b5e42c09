"""Reads a template file, and refuses one that could not be rendered."""

import graphlib
import re
from pathlib import Path

from rdi_tf.counterfactuals.schema import COMMENT, SLOT, Grammar, Primary, TemplateFile
from rdi_tf.errors import InputError
from rdi_tf.storage.documents import read_document

FORMAT_VERSION = 4  # Each version only adds keys or values to the one before.
_MOST_CHARACTERS = 10_000
_MOST_DEPTH = 50


def read_template_file(path: Path) -> TemplateFile:
    """Parses and checks `path`, which is YAML or JSON. Nothing in it is ever run."""
    hint = " (quote any text that starts with a slot)"
    parsed = read_document(path, TemplateFile, FORMAT_VERSION, hint)
    try:
        _check(parsed)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return parsed


def _check(file: TemplateFile) -> None:
    values = file.secondary.values
    if values[0].lower() == values[1].lower() or "all" in values:
        raise InputError("secondary.values must be two different words, and neither 'all'.")
    if terms := file.secondary.terms:
        if set(terms) != set(values) or any(set("{}") & set("".join(t)) for t in terms.values()):
            raise InputError(f"secondary.terms needs plain text for {' and '.join(values)}.")
        if not re.fullmatch(r"[a-z_]\w*", own := file.secondary.name) or own in (
            "a",
            file.primary.name,
            *file.fillers,
        ):
            raise InputError(
                "secondary.name is a slot, and needs a lower-case name that is not taken."
            )
    for name in file.fillers:
        if name != name.lower() or name in ("a", file.primary.name):
            raise InputError(f"the filler {name!r} needs a lower-case name that is not taken.")
    if len({term.groups[0] for term in file.primary.terms if not term.reserved}) < 2:
        raise InputError("terms of at least two groups must be left unreserved, to train on.")
    if all(frame.reserved for frame in file.frames.values()):
        raise InputError("at least one frame must be left unreserved, to train on.")
    _check_term_names(file.primary)

    uses = {
        name: _fillers_in(file, texts, f"filler {name!r}") for name, texts in file.fillers.items()
    }
    try:
        order = list(graphlib.TopologicalSorter(uses).static_order())
    except graphlib.CycleError as error:
        raise InputError(f"the fillers {' -> '.join(error.args[1])} contain each other.") from error
    spellings = (s for term in file.primary.terms for form in term.forms.values() for s in form)
    lengths = {file.primary.name: max(map(len, spellings))}
    depths: dict[str, int] = {}
    for name in order:
        lengths[name] = _longest(file.fillers[name], lengths, f"filler {name!r}")
        depths[name] = 1 + max((depths[inner] for inner in uses[name]), default=0)
        if depths[name] > _MOST_DEPTH:
            raise InputError(f"filler {name!r} nests more than {_MOST_DEPTH} deep.")
    for kind, frames in (("frame", file.frames), ("framing", file.framings)):
        for name, frame in frames.items():
            where = f"{kind} {name!r}"
            if set(frame.cells) != (set() if frame.both else set(values)):
                raise InputError(
                    f"{where} needs exactly the cells {' and '.join(values)}, or both."
                )
            for cell in [frame.both] if frame.both else frame.cells.values():
                texts = _around_comment(cell.text, where) if kind == "framing" else cell.text
                _fillers_in(file, texts, where)
                _longest(texts, lengths, where)


def _check_term_names(primary: Primary) -> None:
    spellings = primary.matching.spellings if primary.matching else {}
    used = {"matching.spellings": list(spellings)}
    for title, axis in primary.axes.items():
        members = [name for swap in axis.swaps for name in (*swap.replace, *swap.by)]
        used[f"axes.{title}"] = [*members, *axis.majority]
        if strays := [name for tie in axis.ties for name in tie.terms if name not in members]:
            raise InputError(f"primary.axes.{title} ties {strays[0]!r}, which it does not swap.")
    known = [term.name for term in primary.terms]
    for where, names in used.items():
        if unknown := [name for name in names if known.count(name) != 1]:
            raise InputError(
                f"primary.{where} names {unknown[0]!r}, which must be the first spelling of "
                "exactly one term."
            )
    for term in primary.terms:
        if lacking := set(spellings.get(term.name, ())) - set(term.forms):
            raise InputError(
                f"primary.matching.spellings uses {min(lacking)!r}, "
                f"a form that {term.name!r} lacks."
            )
    forms = {form for term in primary.terms for form in term.forms}
    grammar = primary.grammar or Grammar()
    for key, asked in {
        "grammar": [*grammar.written_only, *(form for cue in grammar.cues for form in cue.forms)],
        "own_terms": [
            form for own in primary.own_terms for form in (*own.forms, *own.found, *own.written)
        ],
    }.items():
        if lacking := set(asked) - forms:
            raise InputError(f"primary.{key} uses {min(lacking)!r}, a form that no term has.")
    for key in ("swap_before", "particulars", "grammar"):
        if getattr(primary, key) and not primary.axes:
            raise InputError(f"primary.{key} has no effect without primary.axes.")


def _around_comment(texts: tuple[str, ...], where: str) -> tuple[str, ...]:
    for text in texts:
        if text.count(COMMENT) != 1:
            raise InputError(f"{where} needs {COMMENT} once in each text: {text!r}.")
    return tuple(text.replace(COMMENT, " ") for text in texts)


def _fillers_in(file: TemplateFile, texts: tuple[str, ...], where: str) -> set[str]:
    used = set()
    for text in texts:
        if set("{}") & set(SLOT.sub("", text)):
            raise InputError(f"{where} has a brace that is not part of a slot: {text!r}.")
        for slot in SLOT.finditer(text):
            name, form = slot[1].lower(), slot[2]
            if name == file.primary.name:
                if lacking := [t.groups[0] for t in file.primary.terms if form not in t.forms]:
                    raise InputError(f"{where} uses {slot[0]}, a form that {lacking[0]!r} lacks.")
            elif file.secondary.terms and name == file.secondary.name and form in (None, "other"):
                continue
            elif form or (name != "a" and name not in file.fillers):
                raise InputError(f"{where} uses {slot[0]}, which is not among the fillers.")
            elif name != "a":
                used.add(name)
    return used


def _longest(texts: tuple[str, ...], lengths: dict[str, int], where: str) -> int:
    longest = max(
        len(text) + sum(lengths.get(slot[1].lower(), 0) for slot in SLOT.finditer(text))
        for text in texts
    )
    if longest > _MOST_CHARACTERS:
        raise InputError(f"{where} can grow past {_MOST_CHARACTERS:,} characters.")
    return longest
