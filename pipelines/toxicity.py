"""Trains a toxicity classifier, fixes its bias, reports on both in TFMA, and exports the fix.

This is the README's script. Run it in a folder with `train.csv` and `test.csv`, which have the
columns `comment_text` and `target`. It writes `base.keras`, `report/` and `serving/` there.
"""

import pandas as pd
import tensorflow as tf

import rdi_tf

train = pd.read_csv("train.csv", keep_default_na=False)
comments = tf.data.Dataset.from_tensor_slices((train.comment_text, train.target))

base = rdi_tf.TextClassifier.from_preset("hf://sentence-transformers/all-MiniLM-L6-v2")
rdi_tf.RDIModel(base, method=[]).fit(comments.shuffle(len(train)).batch(32))  # No fix yet.
base.save("base.keras")

model = rdi_tf.RDIModel(rdi_tf.load_model("base.keras"))  # Or any Keras classifier of text.
model.fit(comments)  # The fix. With `threshold=` above, it needs no labels.

models, thresholds = {"base": base, "rdi": model}, {"base": model.base_threshold}
intent = rdi_tf.train_intent_classifier(base)
report = rdi_tf.evaluate(
    models, "test.csv", "report", thresholds=thresholds, intent_classifier=intent
)
rdi_tf.export_saved_model(model, "serving", evaluation=report)
