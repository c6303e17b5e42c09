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
)
