"""rdi_tf on its default path, and the two slower ways to use the same parts."""

import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import rdi_tf  # isort: skip  # Before TensorFlow, as the docs advise.

import numpy as np
import pandas as pd
import tensorflow as tf

from benchmarks.serving import Serving, served
from benchmarks.workload import BATCH_SIZE, MAX_LENGTH, Work, Workload
from rdi_tf.export.transformers_folder import convert_to_onnx, write_checkpoint
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.methods import losses
from rdi_tf.models.tokenizers.layer import windows
from rdi_tf.scoring.onnx import MODEL, OnnxScorer


def _classifier(load: Workload) -> rdi_tf.TextClassifier:
    name = f"hf://{load.encoder}"
    return rdi_tf.TextClassifier.from_preset(name, max_length=MAX_LENGTH, truncate=True)


def _comments(load: Workload) -> rdi_tf.Comments:
    return rdi_tf.read_comments(pd.DataFrame({"text": load.text, "label": load.label}))


def _fit(model: rdi_tf.RDIModel, batches: tf.data.Dataset, steps: int) -> Work:
    model.compile(rdi_tf.fine_tuning_optimizer(1e-5, 1000))

    def work() -> None:
        model.fit(batches.repeat(), steps_per_epoch=steps, shuffle=False, verbose=0)

    return work


def train(load: Workload) -> Work:
    """An epoch of `fit` from raw text. It also reports its useful FLOP/s."""
    classifier, batches = _classifier(load), rdi_tf.comment_dataset(_comments(load), BATCH_SIZE)
    fit = _fit(rdi_tf.RDIModel(classifier, method=[]), batches, len(batches))
    tokens = windows(classifier.tokenizer, tf.constant(load.text), MAX_LENGTH, True)[1].numpy()
    encoder = classifier.backbone
    width, wide = encoder.hidden_dim, encoder.intermediate_dim
    # Matrix products only, backward as twice forward. Work that is skipped is not counted, so the
    # last layer is one token a comment.
    dense = 2 * (4 * width**2 + 2 * width * wide)
    layer = dense * tokens.sum(dtype=float) + 4 * width * (tokens**2).sum(dtype=float)
    flop = 3 * ((encoder.num_layers - 1) * layer + dense * len(tokens))

    def work() -> dict[str, float]:
        start = time.perf_counter()
        fit()
        return {"per GFLOP": (time.perf_counter() - start) / flop * 1e9}

    return work


def matrix_product(_: Workload) -> Work:
    """This machine's practical peak: the fastest of some large products."""
    size, repeats = 2048, 20
    a, b = tf.random.normal((size, size)), tf.random.normal((size, size))
    product = tf.function(tf.matmul)

    def work() -> dict[str, float]:
        seconds = min(timeit.repeat(lambda: product(a, b), number=1, repeat=repeats))
        return {"per GFLOP": seconds / (2 * size**3) * 1e9}

    return work


class PassPerTerm(rdi_tf.RDIModel):
    """The same losses on the same fast encoder, but each term runs the model for itself."""

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        """Five forward passes and one update."""
        x, y, weight = data
        labels, method = x["group_labels"], rdi_tf.RDI()

        def run(text: tf.Tensor) -> tf.Tensor:
            return tf.reshape(self(tf.reshape(text, [-1]), training=True), tf.shape(text))

        with tf.GradientTape() as tape:
            pairs = run(tf.boolean_mask(tf.stack([x["replay"], x["swapped"]], 1), x["has_swap"]))
            # Reordered, or TensorFlow would see three equal passes and run one.
            by_term = run(tf.transpose(x["groups"], [1, 0, 2]))
            by_intent = run(tf.transpose(x["groups"], [2, 0, 1]))
            terms = {
                "replay_loss": losses.cross_entropy(run(x["replay"]), y, weight),
                "template_loss": losses.cross_entropy(run(x["groups"]), labels, x["group_weights"]),
                "pairing_loss": losses.pairing_loss(by_term[0], by_term[1], huber=method.huber),
                "swap_pairing_loss": losses.pairing_loss(
                    pairs[:, 0], pairs[:, 1], huber=method.huber
                ),
                "sensitivity_loss": losses.sensitivity_loss(
                    by_intent[0], by_intent[1], labels[..., 0], labels[..., 1], method.margin
                ),
            }
            loss = tf.add_n([c * terms[name] for name, c in method.coefficients.items()])
        self.optimizer.apply(tape.gradient(loss, self.trainable_weights), self.trainable_weights)
        return {"loss": loss}


def _rdi(kind: type[rdi_tf.RDIModel], load: Workload) -> Work:
    batches = rdi_tf.rdi_dataset(_comments(load), batch_size=BATCH_SIZE)
    classifier = _classifier(load)
    classifier.freeze(classifier.backbone.num_layers // 2)
    return _fit(kind(classifier), batches, len(load.text) // BATCH_SIZE)


def rdi_step(load: Workload) -> Work:
    """An epoch of RDI, with the lower half of the encoder fixed as `rdi-tf run` has it."""
    return _rdi(rdi_tf.RDIModel, load)


def rdi_step_per_term(load: Workload) -> Work:
    """The same, equally frozen, as TF Model Remediation arranges its losses."""
    return _rdi(PassPerTerm, load)


def predict(load: Serving) -> Work:
    """What `rdi-tf predict` does with the fixed model, once it is loaded and traced."""
    return served(load, batch={"default": resolve_model(load.fixed).open()})


def saved_model(load: Serving) -> Work:
    """One comment at a time through the student's export, in a session as TF Serving runs it."""
    graph = tf.Graph()
    session = tf.compat.v1.Session(graph=graph)
    model = rdi_tf.load_model(load.student)
    path = rdi_tf.export_saved_model(model, load.folder / "serving", threshold=0.5)
    with graph.as_default():
        loaded = tf.compat.v1.saved_model.load(session, ["serve"], str(path))
    signature = loaded.signature_def["serving_default"]
    outputs = {name: output.name for name, output in signature.outputs.items()}
    feed = signature.inputs["text"].name
    return served(load, one={"default": lambda texts: session.run(outputs, {feed: texts})["score"]})


def int8(load: Serving) -> Work:
    """The student's int8 export: alone in a session like the peer's, and as `predict` runs it."""
    from benchmarks.onnx_peer import Session

    # These are the steps of `export_model`, without its gate.
    whole, small = load.folder / "student", load.folder / "int8"
    write_checkpoint(rdi_tf.load_model(load.student), whole, 0.5, {}, onnx=True)
    convert_to_onnx(whole, small, int8=True)
    return served(
        load, one={"default": Session(small / MODEL)}, batch={"default": OnnxScorer(small)}
    )


def _sliced(folder: Path, rows: int, merge_rows: bool) -> Work:
    from rdi_tf.evaluation.tfma import run_tfma

    # Real labels and identities, resampled. The scores are drawn to be about as good as a model's.
    rng = np.random.default_rng(0)
    comments = rdi_tf.read_comments(folder / "train.csv")
    comments = comments[rng.integers(len(comments), size=rows)]
    scores = 1 / (1 + np.exp(2.2 - 2.6 * comments.toxic - 1.6 * rng.normal(size=rows)))
    intent = rng.choice(np.array(["directed", "descriptive"], dtype=object), rows)
    members = comments.identities >= 0.5

    def work() -> None:
        with tempfile.TemporaryDirectory() as out:
            run_tfma(scores, comments.toxic, members, intent, 0.4, Path(out), merge_rows=merge_rows)

    return work


def sliced(folder: Path, rows: int) -> Work:
    """TFMA as `evaluate` feeds it."""
    return _sliced(folder, rows, merge_rows=True)


def sliced_row_by_row(folder: Path, rows: int) -> Work:
    """TFMA with the same config, fed every row."""
    return _sliced(folder, rows, merge_rows=False)
