# The second paper's three models on MiniLM, at the weight that adversarial_tuning.yaml chose.
format_version: 1
restarts: 1
settings:
  train: $RDI_TF_DATA/measuring_hate/train.csv
  validation: $RDI_TF_DATA/measuring_hate/validation.csv
  test: $RDI_TF_DATA/measuring_hate/test.csv
intent_model: $RDI_TF_RUN/intent.keras
probe: true
sample: {swaps: 100}
methods: [token-head, adversarial, adversarial+ensemble]
