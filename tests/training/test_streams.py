import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from tests.conftest import plain_batches

TEXT = ["Muslims are dim", "Muslims are here", "Café", "Go away", "Hindus spoke"]
LABEL = np.array([1, 0, 0, 1, 0])
rows = tf.data.Dataset.from_tensor_slices


def first(stream, count=1, **options):
    dataset = plain_batches(stream, **options)
    return list(itertools.islice(dataset.as_numpy_iterator(), count))


@pytest.mark.parametrize(
    "stream",
    [
        rows((TEXT, LABEL)),
        rows((TEXT, LABEL.astype(bool))).batch(2),
        rows((np.array(TEXT)[:, None], LABEL[:, None].astype("float64"))).batch(3).repeat(),
        rows((TEXT, LABEL.astype(str))),
    ],
)
def test_any_form_gives_the_rows_in_order_with_their_swaps(stream):
    (x, label, weight), (after, _, _) = first(stream, 2, batch_size=7)
    assert [text.decode() for text in (*x["replay"], *after["replay"])] == (TEXT * 3)[:14]
    assert list(label) == [*LABEL, 1, 0]
    assert list(weight) == [1] * 7
    assert list(x["has_swap"]) == [False, True, False, False, True, False, True]


def test_a_dataset_of_columns_is_read_as_any_table_is():
    ((x, _, _),) = first(rows({"text": TEXT, "label": LABEL}), batch_size=5)
    assert {text.decode() for text in x["replay"]} == set(TEXT)


def test_an_endless_stream_is_read_as_needed_and_supplies_framed_comments():
    read = []

    def endless():
        for number in itertools.count():
            read.append(number)
            yield f"fool {number}.", number % 2, 2.0

    specs = tuple(tf.TensorSpec((), kind) for kind in (tf.string, tf.int32, tf.float32))
    stream = tf.data.Dataset.from_generator(endless, output_signature=specs)
    batches = first(stream, 3, batch_size=256, groups=1, framed=2)
    assert max(read) < 2100
    assert batches[2][0]["replay"][0] == b"fool 512."
    for x, _, weight in batches:
        assert set(weight) == {2}
        assert [b"fool" in group[0, 0] for group in x["groups"]] == [False, True, True]
    assert len({x["groups"][0, 0, 0] for x, _, _ in batches}) == 3


def test_fit_takes_it_and_a_seed_repeats_it():
    text = keras.Input((), dtype="string")
    dataset = plain_batches(rows((TEXT, LABEL)).map(lambda *row: row), framed=1)
    words = keras.layers.TextVectorization(vocabulary=["muslims"], output_mode="multi_hot")(text)
    model = rdi_tf.RDIModel(keras.Model(text, keras.layers.Dense(1)(words)), rdi_tf.RDI())
    model.compile(keras.optimizers.SGD(0.0))
    once, again = (model.fit(dataset, steps_per_epoch=20, verbose=0).history for _ in range(2))
    assert once["swap_pairing_loss"][0] > 0
    assert once == again


@pytest.mark.parametrize(
    ("stream", "options", "message"),
    [
        (rows((TEXT, LABEL)), {"balance": "label"}, "`balance` is 'label'"),
        (rows(TEXT), {}, r"must yield \(text, label\)"),
        (rows((LABEL, TEXT)), {}, "text as strings"),
        (rows((TEXT, LABEL)).take(0), {}, "is empty"),
        (rows((TEXT, LABEL * 2 - 1)), {}, "row 2: the label is -1"),
        (rows((TEXT, [0, 1, np.nan, 0, 0])), {}, "row 3: the label is nan"),
        (rows((TEXT, ["toxic"] * 5)), {}, "row 1: the label is .*toxic"),
        (rows((TEXT, LABEL, -LABEL)), {}, "row 1: the weight is -1"),
        (rows((TEXT, np.eye(2)[LABEL])).batch(2), {}, "each text needs one label"),
        (rows(([b"\xff"], [0])), {}, "not UTF-8"),
    ],
)
def test_a_mistake_is_named_before_training(stream, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        plain_batches(stream, **options)


def test_a_bad_label_further_on_stops_the_batches():
    stream = rows((["a"] * 600, [0] * 599 + [7]))
    with pytest.raises(tf.errors.OpError, match="row 600: the label is 7"):
        first(stream, 3, batch_size=256)
