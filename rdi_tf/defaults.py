"""Defaults that the library and the command line share. Importing them loads no framework."""

BACKBONE = "hf://sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_BACKBONE = "hf://sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_LENGTH = 128
BATCH_SIZE = 32
RECALL = 0.75
ACCURACY_BUDGET = 0.002
CONFIDENCE = 0.95
MIN_ROWS = 30
CHUNK_ROWS = 10_000
TIMEOUT = 60.0
LEARNING_RATE = 1e-4
PRECISIONS = ("auto", "float32", "mixed_float16", "mixed_bfloat16")
INTENT_STEPS = 200
INTENT_SURE = 0.8
CIVIL_COMMENTS_URL = (
    "https://storage.googleapis.com/jigsaw-unintended-bias-in-toxicity-classification/"
    "civil_comments_v1.2.zip"
)
DYNAHATE_URL = (
    "https://raw.githubusercontent.com/bvidgen/Dynamically-Generated-Hate-Speech-Dataset/main/"
    "Dynamically%20Generated%20Hate%20Dataset%20v0.2.3.csv"
)
HATECHECK_URL = (
    "https://raw.githubusercontent.com/paul-rottger/hatecheck-data/main/test_suite_cases.csv"
)
# The file that makes a folder of TFMA's output a run in TensorBoard.
EVENT_FILE = "events.out.tfevents.rdi_tf"


# The weights of `RDI`'s terms in the measured recipe.
RDI_WEIGHTS = {
    "template": 2.1,
    "pairing": 0.24,
    "swap_pairing": 2.0,
    "secondary": 0.6,
    "quoting": 10.0,
    "anchor": 5.0,
    "probe": 5.0,
    "hold": 0.7,
    "contrast": 1.15,
}
