# The RDI paper's Table 2, on RoBERTa-base. RDI_TF_DATA holds the folders named below, and
# RDI_TF_RUN is the output of the command in docs/coreference.md, on the same files.
format_version: 1
task: coreference
restarts: 3
settings:
  train: [$RDI_TF_DATA/gap/gap-development.tsv, $RDI_TF_DATA/litbank]
  validation: $RDI_TF_DATA/gap/gap-validation.tsv
  test: $RDI_TF_DATA/gap/gap-test.tsv
  winogender: $RDI_TF_DATA/winogender
  winobias: $RDI_TF_DATA/winobias
  base: $RDI_TF_RUN/base.keras
baselines: [vanilla, control, rdi]
methods:
  - vanilla
  - rdi
  - {method: control, rdi_frozen: 1}  # The head alone, for as many steps as rdi.
  - ctf+cda
  - cda
  - dropout
