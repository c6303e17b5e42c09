"""The main job as two calls of `model.fit`. Copy it and change what you like.

python pipelines/toxicity.py train.csv validation.csv test.csv runs/mine
"""

import argparse
from pathlib import Path

import rdi_tf

parser = argparse.ArgumentParser(description=__doc__)
for name in ("train", "validation", "test", "out"):
    parser.add_argument(name, type=Path)
parser.add_argument("--backbone", default="hf://sentence-transformers/all-MiniLM-L6-v2")
parser.add_argument("--steps", type=int, default=300, help="of RDI, and of the intent classifier")
args = parser.parse_args()

train, validation, test = map(rdi_tf.read_comments, (args.train, args.validation, args.test))
args.out.mkdir(parents=True)

# An ordinary classifier. On plain batches the wrapper trains with cross-entropy alone.
classifier = rdi_tf.TextClassifier.from_preset(args.backbone)
batches = rdi_tf.comment_dataset(train)
model = rdi_tf.RDIModel(classifier)
model.compile(rdi_tf.fine_tuning_optimizer(1e-4, steps=len(batches)))
model.fit(batches, shuffle=False)
classifier.save(args.out / "base.keras")

# Eq. 8: weights from its errors on validation data, by identity and intent.
intent = rdi_tf.train_intent_classifier(args.backbone, steps=args.steps, progress=True)
scores = rdi_tf.score(classifier, validation.text)
thresholds = {"base": rdi_tf.choose_threshold(scores, validation)}
flagged = scores > thresholds["base"]
weights = rdi_tf.error_weights(validation, flagged, intent.intent_of(validation))

# Algorithm 1, with replay of real comments. Tying the identity terms does most of Eq. 6's work.
base = classifier.get_weights()
rdi_tf.tie_embeddings(classifier)
tied = classifier.get_weights()
classifier.freeze(1)
model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(template=0.25, secondary=0.1, swap_pairing=0.3))
model.compile(rdi_tf.fine_tuning_optimizer(1e-4, steps=args.steps))
batches = rdi_tf.rdi_dataset(train, weights=weights, groups=8, framed=1, swaps=0.3)
model.fit(batches, steps_per_epoch=args.steps, shuffle=False)
classifier.freeze(0)

# Keep as much of that as the accuracy budget allows.
choice = rdi_tf.guard(classifier, base, validation, tied=tied, budget=0.01, progress=True)
print(choice.summary)
classifier.save(args.out / "model.keras")
thresholds["rdi"] = rdi_tf.choose_threshold(rdi_tf.score(classifier, validation.text), validation)

models = {"base": rdi_tf.load_model(args.out / "base.keras"), "rdi": classifier}
result = rdi_tf.evaluate(
    models, test, args.out, thresholds=thresholds, intent_classifier=intent, choice=choice
)
print(result.changes.query("identity == intent == 'all'").to_string(index=False))
rdi_tf.export_saved_model(
    classifier, args.out / "serving", threshold=thresholds["rdi"], evaluation=result
)
