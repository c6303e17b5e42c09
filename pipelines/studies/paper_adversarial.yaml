# The second paper's own settings: DistilBERT on all of Civil Comments. It needs accelerators.
# First run `rdi-tf fetch civil-comments`. Its 20 balanced epochs are about 3 passes' worth of steps.
format_version: 1
restarts: 1
settings:
  train: civil-comments
  backbone: hf://distilbert/distilbert-base-uncased
  learning_rate: 3e-6
  dropout: 0.25
  epochs: 3
methods: [token-head, adversarial, adversarial+ensemble]
