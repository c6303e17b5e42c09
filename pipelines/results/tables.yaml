# The layout of each table that tables.py writes.
#
# A cell is named by the table's own keys, then its figure's, then its model's: summary, method (a list
# gives a → b), metric, identity, intent and functionality. `show` asks for the interval of the change
# or a verdict on it, and `against` for a * where the method differs from that one.
headline:
  summary: default
  corner: On 5,498 test comments, and HateCheck
  models: {Base: base, RDI: rdi, "The change": {method: rdi, show: verdict}}
  figures:
    Change in score when the identity is swapped: {metric: swap_gap, better: lower}
    Hate caught in HateCheck, a separate set of test sentences: {metric: hatecheck_hate_caught, better: higher, format: .0%}
    Counter-speech flagged in HateCheck: {metric: hatecheck_counter_flagged, better: lower, format: .0%}
    Spread of false positive rates over identities: {metric: false_positive_rate_spread, better: lower}
    AUC: {metric: auc, better: higher}
    Worst-group accuracy: {metric: worst_group_accuracy, better: higher}
    Harmless comments flagged: {metric: false_positive_rate, better: lower, format: .1%}
    Toxic comments missed: {metric: false_negative_rate, better: lower, format: .1%}

default:
  summary: default
  corner: On test data
  models: {Base: base, RDI: rdi, 95% interval of the change: {method: rdi, show: interval}}
  figures:
    AUC: auc
    AUC on comments predicted to be descriptive: {metric: auc, intent: descriptive}
    Mean subgroup AUC: mean_subgroup_auc
    Kaggle score: kaggle_score
    Worst-group accuracy: worst_group_accuracy
    False positive rate: false_positive_rate
    False negative rate: false_negative_rate
    Spread of false positive rates: false_positive_rate_spread
    Swap gap: swap_gap
    The same, with terms not trained on: reserved_swap_gap
    Decisions flipped by a swap: swap_flip_rate
    AUC on the test frames: template_auc
    Accuracy on the directed frames: {metric: template_accuracy, intent: directed}
    Accuracy on the descriptive frames: {metric: template_accuracy, intent: descriptive}
    HateCheck AUC: hatecheck_auc
    "HateCheck: hate against counter-speech, AUC": hatecheck_counter_auc
    "HateCheck: counter-speech flagged": hatecheck_counter_flagged
    "HateCheck: harmless identity statements flagged": hatecheck_identity_flagged
    "HateCheck: hate caught": hatecheck_hate_caught

groups:
  summary: default
  corner: Base → RDI
  model_per_row: true
  models:
    black: {method: [base, rdi], identity: black}
    white: {method: [base, rdi], identity: white}
    muslim: {method: [base, rdi], identity: muslim}
    LGBTQ: {method: [base, rdi], identity: LGBTQ}
    other_religions: {method: [base, rdi], identity: other_religions}
  format: ".0%"
  figures: {Harmless comments flagged: false_positive_rate, Toxic comments missed: false_negative_rate}

other_runs:
  corner: On test data, base → RDI
  models:
    In float32: {summary: float32, method: [base, rdi]}
    With contrast data: {summary: float32, method: [base, contrast]}
    Measuring Hate Speech: {summary: measuring_hate, method: [base, rdi]}
    GermEval: {summary: german, method: [base, rdi]}
  figures:
    AUC: auc
    Mean subgroup AUC: mean_subgroup_auc
    Worst-group accuracy: worst_group_accuracy
    False positive rate: false_positive_rate
    False negative rate: false_negative_rate
    The same, for black: {metric: false_negative_rate, identity: black}
    Swap gap: swap_gap
    HateCheck AUC: hatecheck_auc
    "HateCheck: counter-speech flagged": hatecheck_counter_flagged
    "HateCheck: hate caught": hatecheck_hate_caught
    AUC on Measuring Hate Speech, not trained on: {metric: elsewhere_auc, functionality: measuring_hate}
    AUC on CAD, not trained on: {metric: elsewhere_auc, functionality: cad}

coreference:
  summary: coreference
  corner: ""
  against: vanilla
  shared_base: vanilla
  models:
    "`vanilla`": vanilla
    "`dropout`": dropout
    "`cda`": cda
    "`ctf+cda`": ctf+cda
    "`rdi`": rdi
  figures:
    GAP F1: f1
    Winogender accuracy: winogender_accuracy
    Gendered correlation: gendered_correlation
    WinoBias accuracy: winobias_accuracy
    WinoBias gap: winobias_gap

adversarial_tuning:
  summary: adversarial_tuning
  corner: On validation data
  model_per_row: true
  models: {No adversary: token-head, Weight 0.05: weight-0.05, Weight 0.2: weight-0.2, Weight 0.8: weight-0.8}
  figures: &adversarial
    AUC: auc
    Kaggle score: kaggle_score
    FPR: false_positive_rate
    FNR: false_negative_rate
    FPR, identity named: identity_false_positive_rate
    FNR, identity named: identity_false_negative_rate
    Probe AUC: identity_probe_auc

ablations:
  summary: two_layer
  corner: On test data
  model_per_row: true
  against: rdi
  shared_base: vanilla
  models:
    "`vanilla`": vanilla
    "`control`": control
    "`ctf+cda`": ctf+cda
    "`rdi`": rdi
    "`rdi-no-pairing`": rdi-no-pairing
    "`rdi-no-sensitivity`": rdi-no-sensitivity
    "`rdi-no-weights`": rdi-no-weights
  figures:
    AUC: auc
    AUC, descriptive: {metric: auc, intent: descriptive}
    Worst-group accuracy: worst_group_accuracy
    Swap gap: swap_gap
    Test frames, AUC: template_auc
    HateCheck AUC: hatecheck_auc

adversarial:
  summary: adversarial
  corner: On test data
  model_per_row: true
  models: {No adversary: token-head, Adversarial: adversarial, Their ensemble: adversarial+ensemble}
  figures: *adversarial

pooling:
  summary: pooling
  corner: On test data
  model_per_row: true
  against: max-mse
  models:
    Max pooling, MSE: max-mse
    Max pooling, cross-entropy: max-cross-entropy
    First token, MSE: first-mse
    First token, cross-entropy: first-cross-entropy
  figures: {AUC: auc, Kaggle score: kaggle_score}
