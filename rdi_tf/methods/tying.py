"""Does the work of logit pairing in the embedding table, where it disturbs the model least."""

from collections.abc import Iterator

from rdi_tf.counterfactuals.schema import Term
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.errors import InputError
from rdi_tf.models.classifier import TextClassifier


def tie_embeddings(model: TextClassifier, templates: Templates | None = None) -> list[list[str]]:
    """Gives the terms that a swap would exchange one embedding, their mean. Returns those sets.

    The model then cannot tell them apart in any sense, so "black" and "white" are one colour too.
    Training would pull them apart again: `freeze` the model, or keep logit pairing in the loss.
    Terms that are reserved, ambiguous or more than one token are left to logit pairing.
    """
    if not isinstance(model, TextClassifier):
        raise InputError(f"`model` is a {type(model).__name__}; tying needs a TextClassifier.")
    words: dict[int, str] = {}
    sets: dict[tuple[str, str], set[int]] = {}
    for term in (templates or load_templates()).file.primary.terms:
        for form, spelling in _spellings(term):
            for token in model.tokenizer.ids_of_word(spelling):
                words.setdefault(token, spelling)
                sets.setdefault((term.pool, form), set()).add(token)
    tied: list[set[int]] = []
    for members in sets.values():  # "Muslim" is a noun and an adjective, which joins the two sets.
        joined = members.union(*(other for other in tied if other & members))
        tied = [*(other for other in tied if not other & members), joined]
    rows = [sorted(members) for members in tied if len(members) > 1]
    table = model.backbone.token_embedding.embeddings
    values = table.numpy()
    for members_in_order in rows:
        values[members_in_order] = values[members_in_order].mean(axis=0)
    table.assign(values)
    return [[words[token] for token in tokens] for tokens in rows]


def _spellings(term: Term) -> Iterator[tuple[str, str]]:
    """Each form and spelling, in the cases that a cased vocabulary keeps apart."""
    for form, spellings in term.forms.items():
        for spelling in spellings:
            if not term.reserved and spelling not in (*term.unmatched, *term.only_before_people):
                yield from ((form, s) for s in (spelling, spelling.lower(), spelling.capitalize()))
