# The baselines and ablations on a 2-layer BERT. RDI_TF_DATA and RDI_TF_RUN are as in minilm.yaml.
format_version: 1
restarts: 3
share_base: true
settings:
  train: $RDI_TF_DATA/civil_comments/train.csv
  validation: $RDI_TF_DATA/civil_comments/validation.csv
  test: $RDI_TF_DATA/civil_comments/test.csv
  backbone: hf://google/bert_uncased_L-2_H-128_A-2
  learning_rate: 4e-4
  rdi_steps: 300  # So that every method has as many as the control.
  no_guard: true  # So that rdi differs from each ablation in one part alone.
intent_model: $RDI_TF_RUN/intent.keras
hatecheck: $RDI_TF_DATA/hatecheck/cases.csv
sample: {swaps: 1000}
baselines: [control, rdi]
methods: [vanilla, control, rdi, rdi-no-pairing, rdi-no-sensitivity, rdi-no-weights, rdi-no-anchor, rdi-no-framing,
          rdi-templates, cda, eo+cda, ctf+cda, mindiff, group-dro, adversary, dropout, label-balanced, identity-balanced]
