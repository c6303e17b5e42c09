"""How far slices by predicted intent can be trusted. docs/method.md has the measurement."""

INTENT_CAVEAT = (
    "Where the data gives no intent, it comes from a model trained on templates, and is not "
    "checked on your comments. When we checked the default one on English news comments, directed "
    "was nearly always right, but descriptive only about one time in three, and on Reddit replies "
    "it was no better than chance. Read the intent slices as leads to follow up."
)
