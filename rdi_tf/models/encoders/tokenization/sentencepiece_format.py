"""The few fields of SentencePiece's model file that are used here.

The `sentencepiece` package's own classes need a newer protobuf than the rest of the stack allows.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

UNIGRAM, BPE, CHARACTERS = 1, 2, 4  # Values of `model_type`.
UNKNOWN = 2  # A piece's `type`.

_FIELDS = {
    "Piece": {"piece": (1, "STRING"), "score": (2, "FLOAT"), "type": (3, "INT32")},
    "Trainer": {"model_type": (3, "INT32")},
    "Normalizer": {
        "precompiled_charsmap": (2, "BYTES"),
        "add_dummy_prefix": (3, "BOOL"),
        "remove_extra_whitespaces": (4, "BOOL"),
        "escape_whitespaces": (5, "BOOL"),
    },
    "Model": {
        "pieces": (1, "Piece"),
        "trainer_spec": (2, "Trainer"),
        "normalizer_spec": (3, "Normalizer"),
    },
}


def _model_class() -> Any:
    file: Any = descriptor_pb2.FileDescriptorProto(name="sentencepiece.proto", syntax="proto2")
    for message, fields in _FIELDS.items():
        described = file.message_type.add(name=message)
        for name, (number, kind) in fields.items():
            label = "LABEL_REPEATED" if name == "pieces" else "LABEL_OPTIONAL"
            typed = {"type_name": kind} if kind in _FIELDS else {"type": f"TYPE_{kind}"}
            described.field.add(name=name, number=number, label=label, **typed)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))


Model = _model_class()
