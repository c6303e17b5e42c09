"""What a run's report and model card say about how its models came to be."""

from pathlib import Path

from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.jobs.tasks import Task
from rdi_tf.storage.files import HUB


def on_the_run(task: Task, intent_accuracy: float | None, outputs: tuple[str, ...]) -> list[str]:
    """Caveats for the reader of the figures. `outputs` are the labels of the model."""
    settings, recipe, notes = task.settings, task.settings.recipe, []
    if recipe.trains:
        most = "" if recipe.budget is None else "up to "
        trained = f"base after {most}{recipe.steps} more steps"
        if recipe.from_start:
            trained = "a model trained from the same start as base, and for as long"
        if recipe.ensemble:
            trained = f"the mean of base and {trained}"
        notes.append(f"{settings.method} is {trained}.")
    if recipe.objectives and recipe.replay and not recipe.from_start:
        notes.append(
            "Those steps also replay real rows, which alone can raise accuracy. "
            "--method control shows by how much."
        )
    if task.lacks_intent:
        notes.append(INTENT_CAVEAT)
        if intent_accuracy is not None:
            notes.append(
                f"On unseen template sentences it is right {intent_accuracy:.1%} of the time."
            )
    return [*notes, *_on_labels(task, outputs), *task.splits.overlaps(), *settings.unused]


def _on_labels(task: Task, outputs: tuple[str, ...]) -> list[str]:
    validation, notes = task.splits.validation, []
    names = validation.label_names
    if lacking := outputs[max(len(names), 1) :]:
        notes.append(
            f"The main label is {outputs[0]}. The data has no column for {', '.join(lacking)}, so "
            "those scores were held near the base's, and are not measured."
        )
    if absent := [name for name in names if not validation.for_label(name).positive.any()]:
        notes.append(f"No validation comment is {' or '.join(absent)}, so that threshold is 0.5.")
    return notes


def on_the_training(task: Task, choice: Choice | None) -> list[str]:
    """Where the exported model comes from."""
    settings = task.settings
    start = settings.base or settings.encoder
    fixed = choice is None or choice.met
    name = start if start.startswith(HUB) else Path(start).name
    said = [f"Started from {name}, whose own training data is not described here."]
    if fixed:
        said.append(f"Trained with the method {settings.method} on {task.training_summary}.")
    elif not settings.base:
        said.append(f"Trained with no fix on {task.splits.train.summary}.")
    if choice:
        said.append(choice.summary)
    return said
