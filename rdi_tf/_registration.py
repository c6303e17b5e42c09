"""Lets `keras.saving.load_model` find our classes after a bare `import rdi_tf`.

Keras only loads classes that are registered, and importing ours would import TensorFlow. So when
Keras is imported, in whichever order, each name gets a stand-in that imports the real class on use.
"""

import importlib
from typing import Any

import wrapt

# Stored models hold these names, so none may change. A class may move.
_MODULES = {
    "Adversary": "methods.adversary",
    "CDA": "methods.baselines",
    "CTF": "methods.baselines",
    "CheckpointTokenizer": "models.tokenizers.layer",
    "Combined": "methods.base",
    "Ensemble": "models.ensemble",
    "EqualOpportunity": "methods.baselines",
    "FusedAdam": "training.optimizer",
    "GroupDRO": "methods.baselines",
    "ImportedClassifier": "models.imported",
    "IntentClassifier": "models.intent",
    "MinDiff": "methods.baselines",
    "ModernBertBackbone": "models.encoders.modernbert",
    "ProbabilityMSE": "methods.losses",
    "RDI": "methods.rdi",
    "RDIModel": "training.model",
    "SpanPairClassifier": "papers.coref.model",
    "AttentionPairClassifier": "papers.coref.model",
    "TextClassifier": "models.classifier",
    "TokenClassifier": "models.token_classifier",
    "WordPieces": "models.tokenizers.layer",
}


def register_with_keras() -> None:
    """Takes effect now if Keras is loaded, and otherwise as soon as it is."""
    wrapt.register_post_import_hook(_add_stand_ins, "keras")


def _add_stand_ins(keras: Any) -> None:
    known = keras.saving.get_custom_objects()
    for name in _MODULES:
        known.setdefault(f"rdi_tf>{name}", _stand_in(name))


def _stand_in(name: str) -> type:
    class StandIn:
        @staticmethod
        def from_config(config: dict[str, Any]) -> Any:
            return registered_class(name).from_config(config)

    return StandIn


def registered_class(name: str) -> Any:
    """Imports the class that stored models call `name`."""
    return getattr(importlib.import_module(f"rdi_tf.{_MODULES[name]}"), name)
