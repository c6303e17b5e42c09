import pandas as pd

import rdi_tf
from tests.conftest import SMALL_BACKBONE


def test_it_learns_intent_on_unseen_frames_and_defers_to_the_data(templates):
    import keras

    keras.utils.set_random_seed(0)
    model = rdi_tf.train_intent_classifier(SMALL_BACKBONE, learning_rate=5e-4)
    assert model.reserved_accuracy(templates) > 0.65
    text = ["I firmly believe that Hindus are lazy.", "The report notes that Hindus were asked."]
    frame = pd.DataFrame(
        {"text": text * 2, "label": 0, "intent": ["", "", "descriptive", "directed"]}
    )
    intent = model.intent_of(rdi_tf.read_comments(frame))
    assert list(intent) == ["directed", "descriptive", "descriptive", "directed"]


def test_an_intent_that_it_is_not_sure_of_is_unclear(make_classifier, tmp_path):
    model = make_classifier(cls=rdi_tf.IntentClassifier, sure=0.8)
    rows = rdi_tf.read_comments(pd.DataFrame({"text": ["you are dim"], "label": [1]}))
    model.head.kernel.assign(0 * model.head.kernel)
    for logit, intent in ((-1.5, "directed"), (1.5, "descriptive"), (1.3, "unclear")):
        model.head.bias.assign([logit])
        assert list(model.intent_of(rows)) == [intent]
    model.save(tmp_path / "intent.keras")
    assert list(rdi_tf.load_model(tmp_path / "intent.keras").intent_of(rows)) == ["unclear"]
