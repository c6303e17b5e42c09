"""What each name of `--method` stands for. Importing this loads no framework."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from rdi_tf.errors import InputError

# A class of the public API, and its arguments.
Objective = tuple[str, Mapping[str, Any]]


@dataclasses.dataclass(frozen=True)
class Recipe:
    """How a method trains.

    Attributes:
        objectives: What it adds to the task's loss.
        holds: What it sets. Two methods that set the same thing cannot be combined.
        trains: Whether anything follows the base model.
        templates: Whether batches hold counterfactual groups.
        swaps: Whether they hold swaps of real comments.
        replay: Whether they hold real comments.
        framed: Whether they hold real comments inside frames.
        identities: Whether it reads the real comments' identities.
        ties: Whether it first ties the embeddings of identity terms.
        guarded: Whether the guard chooses its strength, unless the user says otherwise.
        dropout: The rate that it trains with, in place of the model's own.
        reweight: Whether templates are weighted by Eq. 8.
        balance: Of the real comments.
        token_head: Whether the base too is the second paper's: its head, loss and batches.
        from_start: Whether it starts from the pretrained encoder and not from the base.
        ensemble: Whether the result is averaged with the base.
    """

    objectives: tuple[Objective, ...] = ()
    holds: frozenset[str] = frozenset()
    trains: bool = True
    templates: bool = False
    swaps: bool = False
    replay: bool = True
    framed: bool = False
    identities: bool = False
    ties: bool = False
    guarded: bool = False
    dropout: float | None = None
    reweight: bool = False
    balance: str = "none"
    token_head: bool = False
    from_start: bool = False
    ensemble: bool = False


def _adds(name: str, holds: str = "", **traits: Any) -> Recipe:
    return Recipe(((name, {}),), frozenset({holds or name}), **traits)


def _rdi(weights: Mapping[str, float] | None = None, **traits: bool) -> Recipe:
    holds = frozenset({"the template loss", "Eq. 6"})
    usual = dict.fromkeys(("templates", "swaps", "framed", "ties", "reweight"), True)
    return Recipe((("RDI", weights or {}),), holds, **(usual | traits))  # type: ignore[arg-type]


_BALANCE = frozenset({"the balance of batches"})
_AS_PUBLISHED = {"template": 1, "pairing": 1, "secondary": 1, "huber": 0}
RECIPES = {
    "vanilla": Recipe(trains=False),
    "control": Recipe(),
    "dropout": Recipe(dropout=0.2),
    "cda": _adds("CDA", "the template loss", templates=True),
    "eo": _adds("EqualOpportunity", templates=True),
    "ctf": _adds("CTF", "Eq. 6", templates=True, swaps=True),
    "rdi": _rdi(guarded=True),
    "rdi-templates": _rdi(_AS_PUBLISHED, replay=False, framed=False, ties=False),
    "rdi-no-eq6": _rdi({"pairing": 0, "swap_pairing": 0}, swaps=False, ties=False),
    "rdi-no-eq7": _rdi({"secondary": 0}),
    "rdi-no-eq8": _rdi(reweight=False),
    "rdi-no-tying": _rdi(ties=False),
    "rdi-no-framing": _rdi(framed=False),
    "tying": Recipe(holds=frozenset({"tying"}), ties=True),
    "label-balanced": Recipe(holds=_BALANCE, balance="label"),
    "identity-balanced": Recipe(holds=_BALANCE, balance="identity", identities=True),
    "group-dro": _adds("GroupDRO", identities=True),
    "mindiff": _adds("MinDiff", identities=True),
    "adversary": _adds("Adversary", identities=True),
    "token-head": Recipe(
        holds=_BALANCE, trains=False, balance="identity", identities=True, token_head=True
    ),
    "adversarial": Recipe(
        # Squared error pulls less than cross-entropy, and the usual weight collapses the model.
        (("Adversary", {"weight": 0.05}),),
        _BALANCE | {"Adversary"},
        balance="identity",
        identities=True,
        token_head=True,
        from_start=True,
    ),
    "ensemble": Recipe(trains=False, ensemble=True),
}


def recipe_of(method: str) -> Recipe:
    """The recipe of one name, or of several joined by `+`."""
    names = method.split("+")
    for name in names:
        if name not in RECIPES:
            raise InputError(
                f"there is no method {name!r}. Choose from {', '.join(RECIPES)}; + joins them."
            )
    parts = [RECIPES[name] for name in names]
    if fault := _fault(names, parts):
        raise InputError(f"the method {method} {fault}.")
    switches = [field.name for field in dataclasses.fields(Recipe) if field.type is bool]
    traits: dict[str, Any] = {s: any(getattr(part, s) for part in parts) for s in switches}
    traits["replay"] = all(part.replay for part in parts)
    return Recipe(
        objectives=tuple(objective for part in parts for objective in part.objectives),
        dropout=next((part.dropout for part in parts if part.dropout), None),
        balance=next((part.balance for part in parts if part.balance != "none"), "none"),
        **traits,
    )


def _fault(names: list[str], parts: list[Recipe]) -> str | None:
    """Why these do not go together, if they do not."""
    held = [thing for part in parts for thing in sorted(part.holds)] + names
    if repeated := [thing for thing in held if held.count(thing) > 1]:
        return f"has {repeated[0]} twice"
    if "vanilla" in names and len(names) > 1:
        return "trains further, and vanilla is the base as it is"
    if "ensemble" in names and not any(part.trains for part in parts):
        return "trains no second model to average: try adversarial+ensemble"
    on_real_rows = [n for n, p in zip(names, parts, strict=True) if p.holds and not p.templates]
    if on_real_rows and not all(part.replay for part in parts):
        return f"has no real comments for {on_real_rows[0]} to work on"
    return None
