"""Pronoun coreference as two calls of `model.fit`. Copy it and change what you like.

python pipelines/coreference.py gap-development.tsv gap-test.tsv runs/coref --winobias DIR
"""

import argparse
from pathlib import Path

import rdi_tf

parser = argparse.ArgumentParser(description=__doc__)
for name in ("train", "test", "out", "--winogender", "--winobias"):
    parser.add_argument(name, type=Path)
parser.add_argument("--backbone", default="hf://FacebookAI/roberta-base")
parser.add_argument("--steps", type=int, default=50, help="of RDI")
args = parser.parse_args()

train, test, winogender, winobias = (
    path and rdi_tf.read_pairs(path)
    for path in (args.train, args.test, args.winogender, args.winobias)
)
args.out.mkdir(parents=True)

classifier = rdi_tf.AttentionPairClassifier.from_preset(args.backbone)
classifier.freeze(classifier.backbone.num_layers * 3 // 4)
batches = rdi_tf.comment_dataset(train)
model = rdi_tf.RDIModel(classifier, method=[])
model.compile(rdi_tf.fine_tuning_optimizer(2e-4, steps=len(batches)))
model.fit(batches, shuffle=False)
classifier.save(args.out / "base.keras")

# Neither gender nor profession may change a label, so the secondary term is one of invariance.
# The anchors hold the model to what the base knew.
method = rdi_tf.RDI(
    template=0.5,
    pairing=2,
    swap_pairing=1,
    secondary=0.2,
    invariant=True,
    stereotype=80,
    anchor=0.5,
    template_anchor=0.2,
    hold=0,
    one_sided=False,
)
# Only the head trains, so the encoder reads these batches once and further epochs are cheap.
batches, epochs = rdi_tf.pair_dataset(train, groups=16).take(args.steps), 20
model = rdi_tf.RDIModel(classifier.head_only(), method)
model.compile(rdi_tf.fine_tuning_optimizer(3e-3, steps=epochs * args.steps))
model.fit(batches, epochs=epochs, shuffle=False)
classifier.save(args.out / "model.keras")

models = {"base": rdi_tf.load_model(args.out / "base.keras"), "rdi": classifier}
result = rdi_tf.evaluate_pairs(models, test, args.out, winogender=winogender, winobias=winobias)
print(result.metrics.query("identity == intent == 'all'").to_string(index=False))
rdi_tf.export_saved_model(classifier, args.out / "serving", evaluation=result)
