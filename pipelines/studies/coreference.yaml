# The RDI paper's Table 2, on RoBERTa-base. RDI_TF_DATA holds the folders named below.
format_version: 1
task: coreference
restarts: 3
share_base: true
settings:
  train: [$RDI_TF_DATA/gap/gap-development.tsv, $RDI_TF_DATA/litbank]
  validation: $RDI_TF_DATA/gap/gap-validation.tsv
  test: $RDI_TF_DATA/gap/gap-test.tsv
  winogender: $RDI_TF_DATA/winogender
  winobias: $RDI_TF_DATA/winobias
  precision: mixed_bfloat16
sample: {test: 1000}
baselines: [vanilla, rdi]
methods: [vanilla, rdi, cda, ctf+cda, dropout]
