# Every method on a 2-layer BERT. RDI_TF_DATA holds the folders named below.
format_version: 1
restarts: 5
settings:
  train: $RDI_TF_DATA/civil_comments/train.csv
  validation: $RDI_TF_DATA/civil_comments/validation.csv
  test: $RDI_TF_DATA/civil_comments/test.csv
  backbone: hf://google/bert_uncased_L-2_H-128_A-2
  learning_rate: 4e-4
  rdi_steps: 100
  no_guard: true  # So that rdi differs from each ablation in one part alone.
hatecheck: $RDI_TF_DATA/hatecheck/cases.csv
madlibs: $RDI_TF_DATA/madlibs/en_sentence_templates.csv
sample: {swaps: 1000, madlibs: 4000}
methods:
  - vanilla
  - control
  - cda
  - eo+cda
  - ctf+cda
  - rdi-templates
  - rdi
  - rdi-no-pairing
  - rdi-no-sensitivity
  - rdi-no-weights
  - rdi-tied
  - rdi-no-anchor
  - rdi-no-framing
  - label-balanced
  - group-dro
  - mindiff
  - adversary
  - token-head
  - adversarial
  - adversarial+ensemble
