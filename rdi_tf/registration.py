"""Lets `keras.saving.load_model` find our classes after a bare `import rdi_tf`.

Keras only loads classes that are registered, and importing ours would import TensorFlow. So when
Keras is imported, in whichever order, each name gets a stand-in that imports the real class on use.
"""

import importlib
from typing import Any

import wrapt

_CLASSES = (
    "Adversary", "CDA", "CTF", "Combined", "Ensemble", "EqualOpportunity", "FusedAdam", "GroupDRO",
    "ImportedClassifier", "IntentClassifier", "MinDiff", "ProbabilityMSE", "RDI", "RDIModel",
    "SpanPairClassifier", "TextClassifier", "TokenClassifier", "WordPieces",
)  # fmt: skip


def register_with_keras() -> None:
    """Takes effect now if Keras is loaded, and otherwise as soon as it is."""
    wrapt.register_post_import_hook(_add_stand_ins, "keras")


def _add_stand_ins(keras: Any) -> None:
    known = keras.saving.get_custom_objects()
    for name in _CLASSES:
        known.setdefault(f"rdi_tf>{name}", _stand_in(known, f"rdi_tf>{name}"))


def _stand_in(known: dict[str, Any], name: str) -> type:
    class StandIn:
        @staticmethod
        def from_config(config: dict[str, Any]) -> Any:
            importlib.import_module("rdi_tf.training.saving")  # Replaces every stand-in.
            return known[name].from_config(config)

    return StandIn
