# The default recipe on MiniLM. RDI_TF_RUN is the folder of `rdi-tf run --method vanilla`.
format_version: 1
restarts: 3
settings:
  train: $RDI_TF_DATA/civil_comments/train.csv
  validation: $RDI_TF_DATA/civil_comments/validation.csv
  test: $RDI_TF_DATA/civil_comments/test.csv
  rdi_steps: 500  # So that the control has as many as rdi.
  base: $RDI_TF_RUN/base.keras
intent_model: $RDI_TF_RUN/intent.keras
hatecheck: $RDI_TF_DATA/hatecheck/cases.csv
elsewhere:
  measuring_hate: $RDI_TF_DATA/measuring_hate/test.csv
  cad: $RDI_TF_DATA/cad/comments.csv
methods: [vanilla, rdi, {method: control, restarts: 1}]
