"""Fits the training rows to a recipe. Importing this loads no framework."""

import dataclasses

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Rows
from rdi_tf.data.sampling import Sampler
from rdi_tf.errors import InputError
from rdi_tf.training.recipes import Recipe


def known(rows: Rows) -> Rows:
    """Without those whose main label is blank."""
    return rows if rows.labelled.all() else rows[rows.labelled]


def training_rows(train: Rows, templates: Templates, recipe: Recipe) -> Rows:
    """With identities if `recipe` reads them, and otherwise without, to save memory.

    Raises:
        InputError: If the recipe cannot make its batches of these rows.
    """
    if recipe.identities:
        train = with_identities(train, templates)
        if not train.members.any(axis=None):
            raise InputError(
                f"{train.source}: this method needs comments that name an identity, and none "
                "does. Name the identity columns."
            )
    else:
        train = dataclasses.replace(train, identities=train.identities.iloc[:, :0].copy())
    Sampler(train, recipe.batch_size, recipe.balance)
    return train
