"""PyTorch and Transformers, set up as a careful user would."""

from typing import Any

import torch
import transformers

from benchmarks.workload import BATCH_SIZE, MAX_LENGTH, Work, Workload, latencies


def _load(load: Workload, dropout: float = 0.0) -> tuple[Any, Any]:
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        load.encoder,
        num_labels=1,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    return model, transformers.AutoTokenizer.from_pretrained(load.encoder)


def _batches(tokenizer: Any, texts: list[str]) -> list[tuple[list[int], Any]]:
    ids = tokenizer(texts, truncation=True, max_length=MAX_LENGTH)["input_ids"]
    order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
    groups = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
    return [
        (rows, tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt"))
        for rows in groups
    ]


def train(load: Workload, dropout: float = 0.0) -> Work:
    """An epoch with fused AdamW, on batches tokenised and bucketed before the clock starts."""
    model, tokenizer = _load(load, dropout)
    model.train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)
    batches, labels = _batches(tokenizer, load.text), torch.tensor(load.label)

    def work() -> None:
        for rows, inputs in batches:
            logits = model(**inputs).logits[:, 0]
            torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[rows]).backward()
            optimizer.step()
            optimizer.zero_grad()

    return work


def train_with_dropout(load: Workload) -> Work:
    """The same with Transformers' default dropout, which rdi_tf leaves off."""
    return train(load, dropout=0.1)


def score(load: Workload) -> Work:
    """From raw text, sorted by length."""
    model, tokenizer = _load(load)

    def work() -> None:
        with torch.inference_mode():
            for _, inputs in _batches(tokenizer, load.text):
                model(**inputs).logits.sigmoid().numpy()

    return work


def serve(load: Workload) -> Work:
    """One comment at a time, from raw text."""
    model, tokenizer = _load(load)

    @torch.inference_mode()
    def score_one(text: str) -> object:
        inputs = tokenizer(text, truncation=True, max_length=MAX_LENGTH, return_tensors="pt")
        return model(**inputs).logits.sigmoid().item()

    return lambda: latencies(score_one, load.text)
