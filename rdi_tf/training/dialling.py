"""Moves a model along its trade-off curve, with no training."""

import copy

import keras

from rdi_tf.errors import InputError


def dial(base: keras.Model, strongest: keras.Model, strength: float) -> keras.Model:
    """A new model whose weights lie `strength` of the way from `base` to `strongest`.

    It is one model of the same size. Its scores differ, so choose its threshold anew.

    Args:
        base: The model that was fixed.
        strongest: That fix at full strength: `Debiased.strongest`, or a run's `strongest.keras`.
        strength: From 0, which is the base, to 1.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> fixed = rdi_tf.debias(base, train, validation, steps=2, guard=False)
        >>> half = rdi_tf.dial(base, fixed.strongest, 0.5)
        >>> threshold = rdi_tf.choose_threshold(rdi_tf.score(half, validation.text), validation)
    """
    check_strength(strength)
    if not isinstance(strongest, keras.Model):
        raise InputError(f"`strongest` is {strongest!r}; pass the fix at full strength.")
    start, end = base.get_weights(), strongest.get_weights()
    if [weight.shape for weight in start] != [weight.shape for weight in end]:
        raise InputError("`strongest` was not trained from `base`: their weights differ in shape.")
    model = copy_of(strongest)
    model.set_weights(
        [(a + strength * (b - a)).astype(a.dtype) for a, b in zip(start, end, strict=True)]
    )
    return model


def check_strength(strength: float) -> None:
    """Refuses a point that is not on the dial."""
    if not 0 <= strength <= 1:
        raise InputError(f"the strength is {strength}; it must be from 0 to 1.")


def copy_of(model: keras.Model) -> keras.Model:
    """A copy, made by saving and loading."""
    own_classes = {type(layer).__name__: type(layer) for layer in (model, *model.layers)}
    try:
        with keras.saving.custom_object_scope(own_classes):
            return copy.deepcopy(model)
    except (TypeError, ValueError, NotImplementedError) as error:
        raise InputError(
            "Keras cannot save and load this model, so it cannot be copied. `debias` can train it "
            "with `in_place=True`."
        ) from error
