"""Defaults that the library and the command line share. Importing them loads no framework."""

BACKBONE = "hf://sentence-transformers/all-MiniLM-L6-v2"
MAX_LENGTH = 128
BATCH_SIZE = 32
RECALL = 0.75
ACCURACY_BUDGET = 0.01
MIN_ROWS = 30
CHUNK_ROWS = 10_000
TIMEOUT = 60.0
LEARNING_RATE = 1e-4
INTENT_STEPS = 200
GROUPS = 8  # Of templates, for every 32 real comments.
FRAMED = 1  # Groups of framed comments, likewise.
# Once embeddings are tied, Eq. 6 on real comments needs less weight, and a share of them.
TIED_SWAP_PAIRING, TIED_SWAPS = 0.3, 0.3
CIVIL_COMMENTS_URL = (
    "https://storage.googleapis.com/jigsaw-unintended-bias-in-toxicity-classification/"
    "civil_comments_v1.2.zip"
)
