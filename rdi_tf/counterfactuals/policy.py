"""Relabels frames for a team that wants some harmless kinds of text to stay flagged."""

import functools
import re
from collections.abc import Iterable, Sequence

from rdi_tf.counterfactuals.frames import Frames, Kind
from rdi_tf.counterfactuals.schema import COMMENT, SLOT, Cell, Frame, TemplateFile
from rdi_tf.errors import InputError

# What can be kept flagged, and the pattern that finds it in a built-in everyday wording.
KEPT_KINDS = {
    "quotes": r"\{quote\}|[\"“]\{claim_of_hate\}",
    "reports": (
        r"\{(insult_account|reported|chat_report|telling)\}"
        r"|\{(offence|crime|alleged|their_words|claim_of_hate)\}"
        r"|call(ed|ing) (?!myself).*\{(insult|slur)\}"
    ),
    "reclaimed": r"\{(owned|reclaimed)\}",
}
_QUOTED_SLOT = re.compile(r"[\"“„«»].*\{.*[\"”“»«]|'\{\w+\}'")


def kept_kinds(names: Iterable[str]) -> tuple[str, ...]:
    """Checks the kinds that a user named. `reports` includes `quotes`."""
    asked = {name.strip().lower() for name in ([names] if isinstance(names, str) else names)}
    if unknown := sorted(asked - KEPT_KINDS.keys()):
        raise InputError(
            f"{unknown[0]!r} is not a kind of text that can be kept flagged. The kinds are "
            f"{', '.join(KEPT_KINDS)}."
        )
    if "reports" in asked:
        asked.add("quotes")
    return tuple(kind for kind in KEPT_KINDS if kind in asked)


def keep_in_frames(frames: Frames, kept: tuple[str, ...]) -> Frames:
    """Moves the `kept` kinds of text to the abusive side of the everyday frames and their tests."""
    pattern = re.compile("|".join(KEPT_KINDS[kind] for kind in kept), re.IGNORECASE)
    divider = _Divider(frames.fillers, pattern)
    # Pairs are free sentences, in which no pattern could find every report, so they are left out.
    kinds = {name: kind for name, kind in frames.kinds.items() if not kind.pairs}
    parts = {name: divider.divide(kind.harmless) for name, kind in kinds.items()}
    # Every group needs a harmless text, so a kind that has none left borrows one.
    untouched = sorted({text for found, rest in parts.values() if not found for text in rest})

    def relabelled(kind: Kind, matching: list[str], rest: list[str]) -> Kind:
        sides = {"abusive": kind.abusive + matching, "harmless": rest or untouched}
        return kind.model_copy(update=sides)

    tests, plain, disguises = dict(frames.tests), dict(frames.plain), dict(frames.disguises)
    if "quotes" in kept and "account_flagged" in tests:
        disguises["quotes"] = tests.pop("account_flagged")
        del plain["counter_flagged"]
    changes = {
        "kinds": {name: relabelled(kind, *parts[name]) for name, kind in kinds.items()},
        "fillers": divider.fillers,
        "tests": tests,
        "plain": plain,
        "disguises": disguises,
        "kept_flagged": kept,
    }
    return frames.model_copy(update=changes)


class _Divider:
    """Divides wordings by whether a pattern occurs in them, or in the fillers that they draw.

    A filler that can go either way gets two narrower copies, `NAME_kept` and `NAME_cleared`.
    """

    def __init__(self, fillers: dict[str, list[str]], pattern: re.Pattern[str]) -> None:
        self.fillers, self._pattern = dict(fillers), pattern

    def divide(self, wordings: Sequence[str]) -> tuple[list[str], list[str]]:
        """Returns wordings that always match once they are filled, and wordings that never do."""
        matching, rest = [], []
        for wording in wordings:
            if self._pattern.search(wording):
                matching.append(wording)
                continue
            slots = [slot[1] for slot in SLOT.finditer(wording) if self._can_match(slot[1].lower())]
            matching += [_narrowed(wording, slot, "kept") for slot in slots]
            if all(self.fillers[f"{slot.lower()}_cleared"] for slot in slots):
                narrow = functools.partial(_narrowed, side="cleared")
                rest.append(functools.reduce(narrow, slots, wording))
        return matching, rest

    def _can_match(self, name: str) -> bool:
        if name in self.fillers and f"{name}_kept" not in self.fillers:
            matching, rest = self.divide(self.fillers[name])
            self.fillers |= {f"{name}_kept": matching, f"{name}_cleared": rest}
        return bool(self.fillers.get(f"{name}_kept"))


def _narrowed(wording: str, slot: str, side: str) -> str:
    return wording.replace(f"{{{slot}}}", f"{{{slot}_{side}}}")


def keep_in_file(file: TemplateFile, kept: tuple[str, ...]) -> TemplateFile:
    """Labels as abuse the wordings of a template file that quote or report a frame's abuse.

    Only a frame with one abusive and one harmless cell has such wordings. A quote has a slot inside
    quotation marks, or a real comment. A report uses a filler that holds a whole abusive statement.
    """
    if "quotes" not in kept:
        return file
    statements = _statements(file) if "reports" in kept else set()

    def is_kept(text: str) -> bool:
        return bool(COMMENT in text or _QUOTED_SLOT.search(text) or statements & _slots([text]))

    def relabelled(frames: dict[str, Frame]) -> dict[str, Frame]:
        result = {}
        for name, frame in frames.items():
            if {cell.label for cell in frame.cells.values()} != {0, 1}:
                result[name] = frame
                continue
            value = next(value for value, cell in frame.cells.items() if not cell.label)
            for label, title in enumerate((name, f"{name}_kept")):
                if texts := tuple(t for t in frame.cells[value].text if is_kept(t) == label):
                    cells = frame.cells | {value: Cell(text=texts, label=label)}
                    result[title] = frame.model_copy(update={"cells": cells})
        return result

    changes = {"frames": relabelled(file.frames), "framings": relabelled(file.framings)}
    return file.model_copy(update=changes)


def _statements(file: TemplateFile) -> set[str]:
    """Finds the fillers that name an identity, and that no wholly harmless frame uses."""

    @functools.cache
    def names_identity(name: str) -> bool:
        inner = _slots(file.fillers.get(name, ()))
        return file.primary.name in inner or any(map(names_identity, inner))

    innocent = set()
    for frame in file.frames.values():
        cells = [frame.both] if frame.both else frame.cells.values()
        if not any(cell.label for cell in cells):
            innocent |= _slots(text for cell in cells for text in cell.text)
    return set(filter(names_identity, file.fillers)) - innocent


def _slots(texts: Iterable[str]) -> set[str]:
    return {slot[1].lower() for text in texts for slot in SLOT.finditer(text)}
