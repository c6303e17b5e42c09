"""What a run's report and model card say about how its models came to be."""

from pathlib import Path

from rdi_tf.defaults import BACKBONE
from rdi_tf.metrics.choice import Choice
from rdi_tf.storage.hub import HUB
from rdi_tf.workflows.run.task import Task


def on_the_run(task: Task, intent_accuracy: float | None) -> list[str]:
    """Caveats for the reader of the figures."""
    settings, recipe, notes = task.settings, task.settings.recipe, []
    if recipe.trains:
        trained = (
            f"base after {'up to ' * (settings.budget is not None)}{settings.rdi_steps} more steps"
        )
        if settings.starts_afresh:
            trained = "a model trained from the same start as base, and for as long"
        notes.append(f"{settings.method} is {'the mean of base and ' * recipe.ensemble}{trained}.")
    if recipe.objectives and recipe.replay and not settings.starts_afresh:
        notes.append(
            "Those steps also replay real rows, which alone can raise accuracy. "
            "--method control shows by how much."
        )
    if task.lacks_intent:
        tested = ""
        if intent_accuracy is not None:
            tested = f", and right on {intent_accuracy:.1%} of unseen template sentences"
        notes.append(
            f"Where the data gives no intent, it comes from a model trained on templates{tested}. "
            "Its accuracy on real comments is not measured, so read the intent slices as rough."
        )
    shared = set(map(hash, task.splits.test.text)).intersection(map(hash, task.splits.train.text))
    if repeats := sum(hash(text) in shared for text in task.splits.test.text):
        notes.append(f"{repeats:,} test rows are also training rows: figures run high.")
    return notes


def on_the_training(task: Task, choice: Choice | None) -> list[str]:
    """Where the exported model comes from."""
    settings = task.settings
    start = settings.base or settings.backbone or BACKBONE
    fixed = choice is None or choice.met
    how = f"with the method {settings.method}" if fixed else "with no fix"
    return [
        f"Started from {start if start.startswith(HUB) else Path(start).name}, whose own training "
        "data is not described here.",
        *[f"Trained {how} on {task.splits.train.summary}."] * (fixed or not settings.base),
        *([choice.summary] if choice else []),
    ]
