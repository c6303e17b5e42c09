import pandas as pd

import rdi_tf
from rdi_tf.tasks.toxicity.demo import SMALL_BACKBONE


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
