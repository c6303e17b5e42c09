"""Reads and checks the files that a job's settings name."""

from rdi_tf.counterfactuals.identities import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.splits import Splits, make_splits
from rdi_tf.errors import InputError
from rdi_tf.jobs.settings import Settings
from rdi_tf.training.sampling import Sampler

_ON_IDENTITIES = {"Adversary", "GroupDRO", "MinDiff"}


def read_splits(settings: Settings, templates: Templates) -> Splits:
    """The training, validation and test comments."""

    def read(path: str, weight_column: str | None = None) -> Comments:
        return read_comments(
            path,
            text_column=settings.text_column,
            label_column=settings.label_column,
            identity_columns=settings.identity_columns,
            intent_column=settings.intent_column,
            split_column=settings.split_column,
            weight_column=weight_column,
            intents=templates.intents,
            encoding=settings.encoding,
        )

    return make_splits(
        read(settings.train, settings.weight_column),
        *(None if path is None else read(path) for path in (settings.validation, settings.test)),
    )


def training_rows(settings: Settings, train: Comments, templates: Templates) -> Comments:
    """`train`, with identities if the method needs them. Refuses rows that it cannot work on."""
    recipe = settings.recipe
    if recipe.balance == "identity" or _ON_IDENTITIES & {name for name, _ in recipe.objectives}:
        train = with_identities(train, templates)
        if not (train.identities >= 0.5).any(axis=None):
            raise InputError(
                f"{train.source}: the method {settings.method} needs comments that name an "
                "identity, and none does. Name their columns with --identity-columns."
            )
    Sampler(train, settings.batch_size, recipe.balance)
    return train
