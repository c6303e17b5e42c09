# The second paper's Figure 3 on a 2-layer BERT. RDI_TF_DATA and RDI_TF_RUN are as in minilm.yaml.
format_version: 1
restarts: 3
settings:
  train: $RDI_TF_DATA/measuring_hate/train.csv
  validation: $RDI_TF_DATA/measuring_hate/validation.csv
  test: $RDI_TF_DATA/measuring_hate/test.csv
  backbone: hf://google/bert_uncased_L-2_H-128_A-2
  learning_rate: 4e-4
intent_model: $RDI_TF_RUN/intent.keras
sample: {swaps: 100}
baselines: [max-mse]
methods:
  - {name: max-mse, method: token-head, head: max, loss: mse}
  - {name: max-cross-entropy, method: token-head, head: max, loss: cross-entropy}
  - {name: first-mse, method: token-head, head: first, loss: mse}
  - {name: first-cross-entropy, method: token-head, head: first, loss: cross-entropy}
