"""Measure and fix identity bias in text classifiers, with Keras, TFMA and TF Serving.

Names load on first use, so that the command line can answer without importing TensorFlow.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from rdi_tf.registration import register_with_keras

# TensorFlow leaves oneDNN off on AMD processors, where it is also faster. It reads this on import.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
register_with_keras()

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rdi_tf.coref.counterfactuals import pair_dataset
    from rdi_tf.coref.evaluate import evaluate_pairs
    from rdi_tf.coref.model import SpanPairClassifier
    from rdi_tf.coref.pairs import Pairs, read_pairs
    from rdi_tf.coref.pronouns import swap_pronouns
    from rdi_tf.counterfactuals.templates import Templates, load_templates
    from rdi_tf.data.comments import Comments, read_comments
    from rdi_tf.errors import InputError
    from rdi_tf.evaluation.evaluate import Evaluation, choose_threshold, evaluate
    from rdi_tf.evaluation.guard import Choice, guard
    from rdi_tf.evaluation.tfma_config import tfma_config
    from rdi_tf.export.saved_model import export_saved_model
    from rdi_tf.models.classifier import TextClassifier
    from rdi_tf.models.ensemble import Ensemble
    from rdi_tf.models.intent import IntentClassifier
    from rdi_tf.models.scoring import score
    from rdi_tf.models.token_classifier import TokenClassifier
    from rdi_tf.training.adversary import Adversary
    from rdi_tf.training.baselines import CDA, CTF, EqualOpportunity
    from rdi_tf.training.batches import comment_dataset, rdi_dataset
    from rdi_tf.training.combined import Combined
    from rdi_tf.training.group_dro import GroupDRO
    from rdi_tf.training.intent import train_intent_classifier
    from rdi_tf.training.losses import (
        ProbabilityMSE,
        invariance_loss,
        pairing_loss,
        sensitivity_loss,
    )
    from rdi_tf.training.min_diff import MinDiff
    from rdi_tf.training.model import RDIModel
    from rdi_tf.training.optimizer import fine_tuning_optimizer
    from rdi_tf.training.rdi import RDI
    from rdi_tf.training.saving import load_model
    from rdi_tf.training.tying import tie_embeddings
    from rdi_tf.training.weights import error_weights

_HOMES = {
    "coref.counterfactuals": ("pair_dataset",),
    "coref.evaluate": ("evaluate_pairs",),
    "coref.model": ("SpanPairClassifier",),
    "coref.pairs": ("Pairs", "read_pairs"),
    "coref.pronouns": ("swap_pronouns",),
    "counterfactuals.templates": ("Templates", "load_templates"),
    "data.comments": ("Comments", "read_comments"),
    "errors": ("InputError",),
    "evaluation.evaluate": ("Evaluation", "choose_threshold", "evaluate"),
    "evaluation.guard": ("Choice", "guard"),
    "evaluation.tfma_config": ("tfma_config",),
    "export.saved_model": ("export_saved_model",),
    "models.classifier": ("TextClassifier",),
    "models.ensemble": ("Ensemble",),
    "models.intent": ("IntentClassifier",),
    "models.scoring": ("score",),
    "models.token_classifier": ("TokenClassifier",),
    "training.adversary": ("Adversary",),
    "training.baselines": ("CDA", "CTF", "EqualOpportunity"),
    "training.batches": ("comment_dataset", "rdi_dataset"),
    "training.combined": ("Combined",),
    "training.group_dro": ("GroupDRO",),
    "training.intent": ("train_intent_classifier",),
    "training.losses": ("ProbabilityMSE", "invariance_loss", "pairing_loss", "sensitivity_loss"),
    "training.min_diff": ("MinDiff",),
    "training.model": ("RDIModel",),
    "training.optimizer": ("fine_tuning_optimizer",),
    "training.rdi": ("RDI",),
    "training.saving": ("load_model",),
    "training.tying": ("tie_embeddings",),
    "training.weights": ("error_weights",),
}

__all__ = [
    "CDA", "CTF", "RDI", "Adversary", "Choice", "Combined", "Comments", "Ensemble",
    "EqualOpportunity", "Evaluation", "GroupDRO", "InputError", "IntentClassifier", "MinDiff",
    "Pairs", "ProbabilityMSE", "RDIModel", "SpanPairClassifier", "Templates", "TextClassifier",
    "TokenClassifier", "choose_threshold", "comment_dataset", "error_weights", "evaluate",
    "evaluate_pairs", "export_saved_model", "fine_tuning_optimizer", "guard", "invariance_loss",
    "load_model", "load_templates", "pair_dataset", "pairing_loss", "rdi_dataset", "read_comments",
    "read_pairs", "score", "sensitivity_loss", "swap_pronouns", "tfma_config", "tie_embeddings",
    "train_intent_classifier",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"rdi_tf.{home}"), name)
    raise AttributeError(f"module 'rdi_tf' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
