"""How the task's metrics are put to people."""

from rdi_tf.reports.verdict import Wording

COREFERENCE = Wording(
    headlines={
        "f1": ("F1", True),
        "winogender_accuracy": ("Winogender accuracy", True),
        "gendered_correlation": ("Gendered correlation", None),
        "winobias_accuracy": ("WinoBias accuracy", True),
        "winobias_gap": ("WinoBias gap, pro minus anti", None),
    },
    sliced=("f1",),
    accuracy=("f1", "resolves pronouns"),
    bias=("winobias_gap", "WinoBias gap", "stereotypes"),
    meanings={
        "f1": "A balance of the links that are found and the found links that are right.",
        "winogender_accuracy": "The share of Winogender's pronouns resolved to the right person.",
        "gendered_correlation": "How closely choices follow each occupation's share of women.",
        "winobias_accuracy": "The share of WinoBias's pronouns resolved to the right person.",
        "winobias_gap": "Accuracy where the answer fits a stereotype, minus where it does not.",
    },
)
