"""Supplies identities to comments whose source has no columns for them."""

import dataclasses

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import Comments


def with_identities(comments: Comments, templates: Templates) -> Comments:
    """`comments` if it has identity columns, and otherwise a copy with those its terms name."""
    if not comments.identities.columns.empty:
        return comments
    found = Swapper(templates.file.primary).identities(comments.text)
    return dataclasses.replace(comments, identities=found)
