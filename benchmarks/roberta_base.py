"""Trains a RoBERTa classifier with plain Transformers, to stand for one that a team serves.

python -m benchmarks.roberta_base DATA/civil_comments/more_train.csv FOLDER
"""

import argparse

import pandas as pd
import torch
import tqdm
import transformers

_ENCODER = "distilbert/distilroberta-base"
_LABELS = {0: "neutral", 1: "toxic"}
_STEPS, _BATCH_SIZE, _MAX_LENGTH, _LEARNING_RATE = 200, 16, 128, 6e-5


def main() -> None:
    """Trains for one pass over a sample, in batches of like length."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comments", help="a table with the columns comment_text and target")
    parser.add_argument("out")
    args = parser.parse_args()
    torch.manual_seed(0)
    rows = pd.read_csv(args.comments).sample(_STEPS * _BATCH_SIZE, random_state=0)
    rows = rows.sort_values("comment_text", key=lambda text: text.str.len())
    tokenizer = transformers.AutoTokenizer.from_pretrained(_ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        _ENCODER, id2label=_LABELS, label2id={name: n for n, name in _LABELS.items()}
    ).train()
    model.roberta.embeddings.requires_grad_(False)
    optimizer = torch.optim.AdamW(model.parameters(), _LEARNING_RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, _STEPS // 10, _STEPS)
    for number in tqdm.tqdm(torch.randperm(_STEPS).tolist()):
        batch = rows.iloc[number * _BATCH_SIZE : (number + 1) * _BATCH_SIZE]
        inputs = tokenizer(
            list(batch["comment_text"]),
            truncation=True,
            max_length=_MAX_LENGTH,
            padding=True,
            return_tensors="pt",
        )
        labels = torch.tensor(list(batch["target"] >= 0.5)).long()
        model(**inputs, labels=labels).loss.backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save_pretrained(args.out)
    tokenizer.save_pretrained(args.out)


if __name__ == "__main__":
    main()
