# The default recipe, untuned, on a second platform. RDI_TF_RUN is as in minilm.yaml.
format_version: 1
restarts: 1
settings:
  train: $RDI_TF_DATA/measuring_hate/train.csv
  validation: $RDI_TF_DATA/measuring_hate/validation.csv
  test: $RDI_TF_DATA/measuring_hate/test.csv
sample: {train: 9600}
intent_model: $RDI_TF_RUN/intent.keras
hatecheck: $RDI_TF_DATA/hatecheck/cases.csv
methods: [vanilla, rdi]
