# Chooses the adversary's weight, which is 0.05 x strength. It never reads the test file.
format_version: 1
restarts: 1
settings:
  train: $RDI_TF_DATA/measuring_hate/train.csv
  test: $RDI_TF_DATA/measuring_hate/validation.csv
  precision: mixed_bfloat16
intent_model: $RDI_TF_RUN/intent.keras
probe: true
sample: {train: 8000, validation: 600, swaps: 100}
methods:
  - token-head
  - {name: weight-0.05, method: adversarial}
  - {name: weight-0.2, method: adversarial, strength: 4}
  - {name: weight-0.8, method: adversarial, strength: 16}
