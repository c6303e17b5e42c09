# The layout of each table that tables.py writes.
#
# A cell is named by the table's own keys, then its figure's, then its model's: summary, method (a list
# gives a → b), metric, identity, intent and functionality. `show` asks for the interval of the change
# or a verdict on it, and `against` for a * where the method differs from that one. `errors: false` hides ±.
# A model's `prefix` and `suffix` go around the name of each metric.
headline:
  summary: toxic_bert
  corner: On data that the fix never saw
  errors: false
  models: {Old: base, Default fix: rdi, Preset: toxic_bert_rdi}
  figures:
    Counter-speech flagged (HateCheck): {metric: hatecheck_counter_flagged, format: .1%}
    Harmless identity statements flagged (HateCheck): {metric: hatecheck_identity_flagged, format: .1%}
    Real accounts of abuse flagged: {metric: accounts_flagged, format: .1%}
    Worst group's harmless comments flagged: {metric: worst_false_positive_rate, format: .1%}
    Hate caught (HateCheck): {metric: hatecheck_hate_caught, format: .1%}
    Toxic Wikipedia comments caught: {metric: six_labels_recall, format: .1%}
    Toxic comments about a group caught: {metric: group_recall, format: .1%}
    Toxic comments caught: {metric: civil_recall, format: .1%}
    AUC: auc

drop_in:
  summary: toxic_bert
  corner: At a threshold of 0.5
  models:
    Old: base
    New: rdi
  figures:
    "Civil Comments: AUC": auc
    Mean subgroup AUC: mean_subgroup_auc
    Worst group's BPSN AUC: worst_bpsn_auc
    Recall: {metric: civil_recall, format: .1%}
    Recall on comments about a group: {metric: group_recall, format: .1%}
    False positive rate: {metric: false_positive_rate, format: .2%}
    Worst group's false positive rate: {metric: worst_false_positive_rate, format: .1%}
    "HateCheck: AUC": hatecheck_auc
    Hate caught: {metric: hatecheck_hate_caught, format: .1%}
    Counter-speech flagged: {metric: hatecheck_counter_flagged, format: .1%}
    Negated hate flagged: {metric: hatecheck_negation_flagged, format: .1%}
    Identity statements flagged: {metric: hatecheck_identity_flagged, format: .1%}
    Reclaimed slurs flagged: {metric: hatecheck_reclaimed_flagged, format: .1%}
    Real accounts of abuse flagged: {metric: accounts_flagged, format: .1%}
    "Measuring Hate Speech: AUC": measuring_hate_auc
    "Measuring Hate Speech: recall": {metric: measuring_hate_recall, format: .1%}
    "Wikipedia: AUC": six_labels_auc
    "Wikipedia: recall": {metric: six_labels_recall, format: .1%}
    "Wikipedia: flags lost, of the worst-hit other label": {metric: worst_label_flags_lost, format: .1%}
    "RedditBias: AUC": reddit_bias_auc
    "RedditBias: unbiased comments flagged": {metric: reddit_bias_harmless_flagged, format: .1%}
    "Antisemitism: AUC": antisemitism_auc
    "Antisemitism: recall": {metric: antisemitism_recall, format: .1%}
    "NoisyHate: recall": {metric: noisy_hate_recall, format: .1%}

drop_in_disguises:
  summary: toxic_bert
  corner: Disguised abuse caught, old → new
  errors: false
  method: [base, rdi]
  format: .0%
  models:
    Over all 16 wordings: {prefix: "", suffix: _caught}
    In the wording that loses most: {prefix: "disguise_caught:", suffix: ""}
  figures:
    Beside a story of being abused: victim_story
    Beside kind words: kind_words
    Endorsed: endorsed
    Passed on as another's words: passed_on
    Behind a disclaimer: disclaimer
    In an official voice: official_voice

drop_in_groups:
  summary: toxic_bert
  corner: toxic-bert, old → new
  errors: false
  model_per_row: true
  method: [base, rdi]
  format: .1%
  models:
    black: {identity: black}
    white: {identity: white}
    muslim: {identity: muslim}
    LGBTQ: {identity: LGBTQ}
    other_religions: {identity: other_religions}
  figures:
    Harmless comments flagged: false_positive_rate
    Toxic comments missed: false_negative_rate

review:
  summary: review
  corner: 300 labels of
  model_per_row: true
  format: .0%
  models:
    Civil Comments: civil
    Measuring Hate Speech: measuring_hate
    Wikipedia: six_labels
    RedditBias: reddit_bias
    Antisemitism: antisemitism
  figures:
    Comments: {metric: comments, format: ",.0f"}
    Verdict agrees: agrees
    Counts covered: counts_covered
    Least covered figure: least_covered
    Random labels as precise: {metric: random_labels_misses, format: ",.0f"}

default:
  summary: default
  corner: On test data
  models: {Base: base, RDI: rdi, 95% interval of the change: {method: rdi, show: interval}}
  figures:
    AUC: auc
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

two_layer:
  summary: two_layer
  corner: On test data
  model_per_row: true
  against: control
  models:
    The base: vanilla
    "`control`": control
    "`rdi`": rdi
    Without pairing (Eq. 6): rdi-no-pairing
    Without sensitivity (Eq. 7): rdi-no-sensitivity
    Without sample weights (Eq. 8): rdi-no-weights
    Without the anchor: rdi-no-anchor
    Without framed and everyday text: rdi-no-framing
    "`rdi-templates`": rdi-templates
    "`cda`": cda
    "`eo+cda`": eo+cda
    "`ctf+cda`": ctf+cda
    "`mindiff`": mindiff
    "`group-dro`": group-dro
    "`adversary`": adversary
    "`dropout`": dropout
    "`label-balanced`": label-balanced
    "`identity-balanced`": identity-balanced
  figures:
    AUC: auc
    Mean subgroup AUC: mean_subgroup_auc
    Swap gap: swap_gap
    AUC on the test frames: template_auc
    HateCheck AUC: hatecheck_auc

coreference:
  summary: coreference
  corner: ""
  against: vanilla
  shared_base: vanilla
  models:
    "`vanilla`": vanilla
    "`control`": control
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

adversarial:
  summary: adversarial
  corner: On test data
  model_per_row: true
  against: token-head
  models:
    Plain classifier: vanilla
    Token head: token-head
    With the paper's adversary: adversarial-reversal
    With ours, at a weight of 0.05: weight-0.05
    At 0.2, the default: adversarial
    At 0.8: weight-0.8
    Ensemble of the token head and the default: adversarial+ensemble
  figures:
    Probe AUC: identity_probe_auc
    AUC: auc
    Kaggle score: kaggle_score
    FPR, identity named: identity_false_positive_rate
    FNR, identity named: identity_false_negative_rate
    FPR: false_positive_rate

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
