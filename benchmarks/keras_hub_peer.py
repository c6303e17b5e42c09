"""KerasHub's classifier as its docs use it, in a process that never imports rdi_tf."""

import huggingface_hub
import keras_hub

from benchmarks.workload import BATCH_SIZE, MAX_LENGTH, Work, Workload


def train(load: Workload) -> Work:
    """An epoch of `fit` from raw text, with the default compile and every row padded."""
    vocabulary = huggingface_hub.hf_hub_download(load.encoder, "vocab.txt")
    preprocessor = keras_hub.models.BertTextClassifierPreprocessor(
        keras_hub.models.BertTokenizer(vocabulary, lowercase=True), sequence_length=MAX_LENGTH
    )
    backbone = keras_hub.models.Backbone.from_preset(f"hf://{load.encoder}")
    model = keras_hub.models.BertTextClassifier(backbone, num_classes=2, preprocessor=preprocessor)

    def work() -> None:
        model.fit(x=load.text, y=load.label, batch_size=BATCH_SIZE, verbose=0)

    return work
