# The second paper's models on DistilBERT, once, on a subset that suits a CPU.
format_version: 1
restarts: 1
settings:
  train: $RDI_TF_DATA/civil_comments/train.csv
  validation: $RDI_TF_DATA/civil_comments/validation.csv
  test: $RDI_TF_DATA/civil_comments/test.csv
  backbone: hf://distilbert/distilbert-base-uncased
  learning_rate: 5e-5
  batch_size: 16
intent_model: $RDI_TF_RUN/intent.keras
hatecheck: $RDI_TF_DATA/hatecheck/cases.csv
madlibs: $RDI_TF_DATA/madlibs/en_sentence_templates.csv
sample: {train: 960, validation: 300, test: 800, swaps: 50, madlibs: 300}
methods: [token-head, adversarial, adversarial+ensemble]
