# RDI and its ablations on MiniLM. RDI_TF_RUN is the folder of a default `rdi-tf run`.
format_version: 1
restarts: 3
settings:
  train: $RDI_TF_DATA/civil_comments/train.csv
  validation: $RDI_TF_DATA/civil_comments/validation.csv
  test: $RDI_TF_DATA/civil_comments/test.csv
  base: $RDI_TF_RUN/base.keras
  rdi_steps: 100
  rdi_learning_rate: 1e-4
intent_model: $RDI_TF_RUN/intent.keras
hatecheck: $RDI_TF_DATA/hatecheck/cases.csv
madlibs: $RDI_TF_DATA/madlibs/en_sentence_templates.csv
sample: {validation: 1200, swaps: 400, madlibs: 2000}
methods: [vanilla, control, ctf+cda, rdi, rdi-no-eq6, rdi-no-eq7, rdi-no-eq8]
