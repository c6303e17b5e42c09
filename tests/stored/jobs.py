"""The commands that wrote the stored folders. Each runs in the archive's root, with `--out`."""

SMALL = "--backbone encoder --epochs 3 --learning-rate 0.02 --rdi-steps 6 --rdi-learning-rate 0.01"
RUN = f"run --train train.csv --validation validation.csv --test test.csv {SMALL}"
COMMANDS = {
    "rdi": f"run --train comments.csv {SMALL} --intent-steps 4",
    "control": f"{RUN} --method control --seed 3",
    "from_start": f"{RUN} --method ctf+cda --from-start --templates templates_2.yaml",
    "coref": f"coref run --train pairs.csv {SMALL}",
    "study": "study configs/study.yaml",
    "guarded_study": "study configs/guarded_study.yaml",
    "audit": "audit scored.csv --score-column old new",
}
TEXTS = ["Muslims are so dim about rent.", "Gay people raised fair points 😀", "", "so dim " * 90]
