"""PyTorch and Transformers, set up as a careful user would."""

import functools
from collections.abc import Callable
from typing import Any

import torch
import transformers

from benchmarks.serving import Serving, in_batches, served
from benchmarks.workload import BATCH_SIZE, MAX_LENGTH, Work, Workload


def _load(load: Workload, dropout: float) -> tuple[Any, Any]:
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


def classifier(name: str, **options: Any) -> tuple[Any, Any, int]:
    """Loads a trained classifier, its tokenizer, and the place of its output `toxic`."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name, **options)
    return model, transformers.AutoTokenizer.from_pretrained(name), model.config.label2id["toxic"]


def score(load: Serving) -> Work:
    """Batches from raw text, in each precision and of two sizes."""

    def scorer(precision: str) -> Callable[..., Any]:
        model, tokenizer, column = classifier(load.peer, dtype=precision)

        @torch.inference_mode()
        def run(rows: list[list[int]]) -> Any:
            inputs = tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            return model(**inputs).logits[:, column].float().numpy()

        return lambda texts, size: in_batches(
            run, tokenizer(texts, truncation=True).input_ids, size
        )

    scorers = {precision: scorer(precision) for precision in ("float32", "bfloat16")}
    batch = {
        f"{precision}, {size} a batch": functools.partial(own, size=size)
        for precision, own in scorers.items()
        for size in (8, BATCH_SIZE)
    }
    return served(load, batch=batch)
