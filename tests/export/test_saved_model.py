import json
import shutil
import socket
import subprocess
import time
import urllib.error
import urllib.request

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
import tensorflow_model_analysis as tfma
import tensorflow_text
from apache_beam.options.pipeline_options import PipelineOptions
from tensorflow.core.protobuf import saved_model_pb2

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.export.saved_model import ServerWarning
from rdi_tf.models.scorer import Scorer

TEXTS = ["you are kind", "Dim people, naïve café 😀", "", "so " * 300 + "gay muslims"]
# The TF.Text ops that the stock server links, from 2.14 on.
TEXT_OPS = {"NormalizeUTF8", "FastWordpieceTokenizeWithOffsets"}

# As the server does it: a session, no rdi_tf, and the warm-up requests first.
SESSION_LOADER = f"""
import json, sys
import tensorflow as tf
import tensorflow_text
from tensorflow_serving.apis import prediction_log_pb2
results = []
for path in sys.argv[1:]:
    warm_up = tf.data.TFRecordDataset(path + "/assets.extra/tf_serving_warmup_requests")
    logs = [prediction_log_pb2.PredictionLog.FromString(r) for r in warm_up.as_numpy_iterator()]
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        graph = tf.compat.v1.saved_model.load(session, ["serve"], path)
        def serve(text, name="serving_default"):
            signature = graph.signature_def[name]
            outputs = {{key: value.name for key, value in signature.outputs.items()}}
            found = session.run(outputs, {{signature.inputs["text"].name: text}})
            return {{key: value.tolist() for key, value in found.items()}}
        requests = [log.predict_log.request for log in logs]
        warmed = [
            serve(tf.make_ndarray(r.inputs["text"]), r.model_spec.signature_name) for r in requests
        ]
        results.append([serve({TEXTS}), len(warmed), serve([b"bad \\xff bytes"])])
print(json.dumps(results))
"""


@pytest.fixture(scope="module")
def model(make_classifier):
    return make_classifier(layers=2, dropout=0.1)


@pytest.fixture(scope="module")
def scores(model):
    return rdi_tf.score(model, TEXTS)


@pytest.fixture(scope="module")
def export(model, scores, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    rdi_tf.export_saved_model(model, folder / "written", threshold=np.median(scores))
    return (folder / "written").rename(folder / "moved") / "1"


def example(**features):
    made = tf.train.Example()
    for name, values in features.items():
        feature = made.features.feature[name]
        if isinstance(values[0], str):
            feature.bytes_list.value.extend(value.encode() for value in values)
        else:
            feature.float_list.value.extend(values)
    return made.SerializeToString()


def test_a_session_serves_it_after_a_move(export, scores, python, tmp_path):
    text = keras.Input((), dtype="string")
    counts = keras.layers.TextVectorization(output_mode="count", vocabulary=["you", "dim"])(text)
    own = keras.Model(text, keras.layers.Dense(1)(counts))
    other = rdi_tf.export_saved_model(own, tmp_path, threshold=0.5)
    (ours, warmed, odd), (theirs, *_) = json.loads(
        python("-c", SESSION_LOADER, export, other).stdout
    )
    assert ours["score"] == pytest.approx(scores, abs=1e-5)
    assert ours["toxic"] == list(scores > np.median(scores))
    assert warmed == 2
    assert 0 < odd["score"][0] < 1
    assert theirs["score"] == pytest.approx(rdi_tf.score(own, TEXTS), abs=1e-5)


def test_it_holds_only_ops_that_the_server_links(export):
    graph = saved_model_pb2.SavedModel.FromString((export / "saved_model.pb").read_bytes())
    graph = graph.meta_graphs[0].graph_def
    nodes = [*graph.node, *(node for f in graph.library.function for node in f.node_def)]
    ops = {node.op for node in nodes}
    assert ops - set(dir(tf.raw_ops)) == TEXT_OPS
    assert not [op for op in ops if "PyFunc" in op or "Xla" in op or "Random" in op]
    assert not any(n.attr["_XlaMustCompile"].b for n in nodes if "_XlaMustCompile" in n.attr)


def test_examples_may_name_their_text_either_way(export, scores):
    loaded = tf.saved_model.load(str(export))
    serve = loaded.signatures["serve_examples"]
    found = serve(examples=tf.constant([example(text=TEXTS[:1]), example(comment_text=TEXTS[1:2])]))
    np.testing.assert_allclose(found["score"][:, 0], scores[:2], atol=1e-5)
    with pytest.raises(tf.errors.InvalidArgumentError, match="exactly one text"):
        serve(examples=tf.constant([example(body=["hello"])]))


def test_tfma_evaluates_the_export(export, scores, tmp_path):
    with tf.io.TFRecordWriter(str(tmp_path / "data")) as writer:
        for text, score in zip(TEXTS, scores, strict=True):
            label = float(score > np.median(scores))
            writer.write(
                example(text=[text], label=[label], identity=["a", "b"], intent=["directed"])
            )
    config = rdi_tf.tfma_config("saved_model")
    result = tfma.run_model_analysis(
        tfma.default_eval_shared_model(str(export), eval_config=config),
        config,
        str(tmp_path / "data"),
        output_path=str(tmp_path / "out"),
        pipeline_options=PipelineOptions(["--runner=FnApiRunner"]),
    )
    metrics = result.get_metrics_for_slice((("identity", "b"), ("intent", "directed")))
    found = {name: value["doubleValue"] for name, value in metrics.items()}
    assert (found["example_count"], found["auc"]) == pytest.approx((4, 1))


def test_versions_count_up_and_a_failure_leaves_none(model, tmp_path, monkeypatch):
    (tmp_path / "9").mkdir()
    assert rdi_tf.export_saved_model(model, tmp_path, threshold=0.5) == tmp_path / "10"

    def full_disk(*_):
        assert not (tmp_path / "11").exists()
        raise OSError("disk full")

    monkeypatch.setattr("rdi_tf.export.saved_model._write_warm_up", full_disk)
    with pytest.raises(OSError, match="disk full"):
        rdi_tf.export_saved_model(model, tmp_path, threshold=0.5)
    assert {path.name for path in tmp_path.iterdir()} == {"9", "10"}


def test_an_insult_after_2000_neutral_words_is_seen(model, export, tmp_path):
    calm, insult = sorted(["kind " * 126, "dim " * 126], key=lambda t: rdi_tf.score(model, [t])[0])
    (tmp_path / "in.csv").write_text(f"text\n{calm * 16}{insult}\n{calm * 17}\n")
    model.save(tmp_path / "m.keras")
    expected = rdi_tf.score(model, [insult, calm])
    assert expected[0] > expected[1] + 1e-3
    for form in (export, tmp_path / "m.keras"):
        arguments = [form, tmp_path / "in.csv", "--out", tmp_path / "o.csv", "--overwrite"]
        assert main(["predict", *map(str, arguments)]) == 0
        np.testing.assert_allclose(pd.read_csv(tmp_path / "o.csv")["score"], expected, atol=1e-5)


def test_a_card_without_an_evaluation_says_so(export, scores):
    card = (export / "assets.extra/model_card.md").read_text()
    assert f"above **{np.median(scores):.6g}**" in card
    assert "No evaluation came with this export" in card
    assert "no gate's verdict" in card


def test_a_model_that_was_judged_and_not_cleared_needs_force(make_classifier, comments, tmp_path):
    scores = {"old": comments.positive * 0.9, "new": np.linspace(0, 1, len(comments))}
    judged = rdi_tf.measure(scores, comments, thresholds=dict.fromkeys(scores, 0.5)).judged()
    given = {"evaluation": judged, "name": "new"}
    with pytest.raises(rdi_tf.InputError, match=r"failed its gate.*force=True"):
        rdi_tf.export_saved_model(make_classifier(), tmp_path, **given)
    path = rdi_tf.export_saved_model(make_classifier(), tmp_path, force=True, **given)
    assert judged.answer.markdown.strip() in (path / "assets.extra/model_card.md").read_text()


def test_a_single_label_adds_no_output(export):
    serve = tf.saved_model.load(str(export)).signatures["serving_default"]
    assert set(serve.structured_outputs) == {"score", "toxic"}
    assert "## Serving" not in (export / "assets.extra/model_card.md").read_text()


def test_each_label_is_served_and_predicted(make_classifier, tmp_path):
    labels = ["toxic", "identity hate/ü", "Insult"]
    model = make_classifier(labels=labels)
    path, expected = (
        rdi_tf.export_saved_model(model, tmp_path, threshold=0.5),
        Scorer(model).label_scores(TEXTS),
    )
    pd.DataFrame({"text": TEXTS}).to_csv(tmp_path / "in.csv")
    assert (
        main(["predict", *map(str, [path, tmp_path / "in.csv", "--out", tmp_path / "o.csv"])]) == 0
    )
    names = ["score", *(f"score_{label}" for label in labels)]
    found = pd.read_csv(tmp_path / "o.csv")[names]
    np.testing.assert_allclose(found, expected[:, [0, 0, 1, 2]], atol=1e-5)
    graph = saved_model_pb2.SavedModel.FromString((path / "saved_model.pb").read_bytes())
    assert set(graph.meta_graphs[0].signature_def["serving_default"].outputs) == {*names, "toxic"}


def test_an_op_that_the_server_may_lack_is_named(tmp_path):
    class Trimmed(keras.Model):
        def call(self, text):
            words = tf.strings.to_hash_bucket_fast(tf.strings.split(text), 9)
            (kept,) = tensorflow_text.RoundRobinTrimmer(4).trim([words])
            return tf.cast(kept.row_lengths(), tf.float32)[:, None]

    with pytest.warns(ServerWarning, match="2.20 or later, for TFText>RoundRobinTrim"):
        path = rdi_tf.export_saved_model(Trimmed(), tmp_path, threshold=0.5)
    assert "needs TF Serving 2.20" in (path / "assets.extra/model_card.md").read_text()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.mark.skipif(
    not shutil.which("tensorflow_model_server"), reason="tensorflow_model_server is not on PATH"
)
def test_tf_serving_answers_over_rest(export, scores):
    port = free_port()
    flags = [f"--port={free_port()}", f"--rest_api_port={port}", "--model_name=toxicity"]
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/v1/models/toxicity:predict",
        json.dumps({"instances": TEXTS}).encode(),
    )
    command = ["tensorflow_model_server", *flags, f"--model_base_path={export.parent}"]
    with subprocess.Popen(command) as server:
        try:
            for _ in range(60):
                try:
                    reply = json.load(urllib.request.urlopen(request, timeout=10))
                    break
                except urllib.error.URLError:
                    time.sleep(1)
            else:
                pytest.fail("the server did not answer in a minute")
        finally:
            server.terminate()
    assert [row["score"] for row in reply["predictions"]] == pytest.approx(scores, abs=1e-5)
    assert [row["toxic"] for row in reply["predictions"]] == list(scores > np.median(scores))
