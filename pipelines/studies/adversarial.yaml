# The second paper's models on a 2-layer BERT. RDI_TF_DATA and RDI_TF_RUN are as in minilm.yaml.
format_version: 1
restarts: 3
settings:
  train: $RDI_TF_DATA/measuring_hate/train.csv
  validation: $RDI_TF_DATA/measuring_hate/validation.csv
  test: $RDI_TF_DATA/measuring_hate/test.csv
  backbone: hf://google/bert_uncased_L-2_H-128_A-2
  learning_rate: 4e-4
intent_model: $RDI_TF_RUN/intent.keras
probe: true
sample: {swaps: 100}
baselines: [token-head]
methods:
  - vanilla
  - token-head
  - adversarial-reversal
  - {name: weight-0.05, method: adversarial, strength: 0.25}
  - adversarial
  - {name: weight-0.8, method: adversarial, strength: 4}
  - adversarial+ensemble
