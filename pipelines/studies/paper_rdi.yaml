# The RDI paper's own size: BERT-large, 10 restarts, all of Civil Comments. It needs accelerators.
# First run `rdi-tf fetch civil-comments`. The paper gives no rates, so these are BERT's usual ones.
format_version: 1
restarts: 10
settings:
  train: civil-comments
  backbone: hf://google-bert/bert-large-uncased
  learning_rate: 2e-5
  dropout: 0.1
  rdi_learning_rate: 1e-5
  rdi_steps: 4000
methods:
  [vanilla, control, cda, eo+cda, ctf+cda, rdi-templates, rdi, rdi-no-pairing, rdi-no-sensitivity, rdi-no-weights]
