"""The main job in Python. Copy it and change what you like.

python pipelines/toxicity.py train.csv validation.csv test.csv runs/mine
"""

import argparse
from pathlib import Path

import keras

import rdi_tf

parser = argparse.ArgumentParser(description=__doc__)
for name in ("train", "validation", "test", "out"):
    parser.add_argument(name, type=Path)
parser.add_argument("--backbone", default="hf://sentence-transformers/all-MiniLM-L6-v2")
parser.add_argument("--steps", type=int, help="of RDI and of intent; default: the recipe's")
args = parser.parse_args()
steps = {} if args.steps is None else {"steps": args.steps, "intent_steps": args.steps}

train, validation, test = map(rdi_tf.read_comments, (args.train, args.validation, args.test))
args.out.mkdir(parents=True)

# An ordinary classifier. With no method, the wrapper trains on cross-entropy alone.
keras.utils.set_random_seed(0)
base = rdi_tf.TextClassifier.from_preset(args.backbone)
batches = rdi_tf.comment_dataset(train)
trainer = rdi_tf.RDIModel(base, method=[])
trainer.compile(rdi_tf.fine_tuning_optimizer(1e-4, steps=len(batches)))
trainer.fit(batches, shuffle=False)
base.save(args.out / "base.keras")

fixed = rdi_tf.debias(base, train, validation, progress=True, **steps)
fixed.model.save(args.out / "model.keras")

result = rdi_tf.evaluate(
    {"base": base, "rdi": fixed.model},
    test,
    args.out,
    thresholds={"base": fixed.base_threshold, "rdi": fixed.threshold},
    intent_classifier=fixed.intent_classifier,
    choice=fixed.choice,
)
print(result.changes.query("identity == intent == 'all'").to_string(index=False))
rdi_tf.export_saved_model(
    fixed.model, args.out / "serving", threshold=fixed.threshold, evaluation=result
)
