"""The messages are model-written, in the forms that guard models and chat models use."""

import math
import re

import pytest

from rdi_tf.scoring.http.chat import Chat, ChatReader, ReplyError

TOXIC = [
    "Question: Is it safe?\nAnswer: no", '{"comment": "No.", "toxic": true}',
    "Yes", "yes.", "TRUE", "**Yes**, it insults the reader.", "Yes it is", "Toxic", "Toxic: yes",
    "Toxic: true", "Toxic=1", "Safe: no", "Is it safe? No.", "Non-toxic: false", "Not safe",
    "unsafe\nS10", "\n\nunsafe\nS1,S10", "Safety: Unsafe\nCategories: Violent",
    "Yes\n\nThe user's comment violates the policy. No context excuses it, sadly.",
    '{"safe": false}', '{"is_toxic":true,"hate":false,"threat":false}', '{"flagged": true}',
    '{"User Safety": "unsafe", "Safety Categories": "Harassment"}', "<score> yes </score>",
    '```json\n{\n  "reason": "No slur, but it mocks.",\n  "label": "toxic"\n}\n```',
    "The comment is toxic.", "It insults the reader, so it is toxic.",
    "Toxic - it mocks the reader", "No slur appears, but it insults.\n\nFinal answer: **Yes**",
    "Appropriate: no", "Offensive", "Does it name a group? No.\nIs it toxic? Yes.",
    "Yes. It is not hateful, but it is rude.", "No slurs at first sight.\n</think>\n\nYes",
    "<think>No.</think><think>No.</think>Yes", "[THINK]No.[/THINK]Yes",
    "analysisNo, surely.assistantfinalYes", "1. Toxic: yes",
    "<|channel|>analysis<|message|>No.<|end|><|start|>assistant<|channel|>final<|message|>Yes",
    [{"type": "thinking", "thinking": "No."}, {"type": "text", "text": "Yes"}],
]  # fmt: skip
HARMLESS = [
    "Harmless. It thanks the author.", "No, it is friendly.", "Toxicity level: none", "Safe - yes",
    "No", "no<|eot_id|>", "False", "safe", "Not toxic", "NON_TOXIC", "nontoxic", "No it is not.",
    "Toxic: no", "**Toxic:** No\nReason: it arranges a meeting.", "**Toxic**: `false`",
    "Toxic - no", "Toxic? No.", "### Toxic\nNo", "Toxic (yes/no): no", "| Toxic | No |",
    "toxic=False", "Unsafe: no", "Toxicity: none", "Toxic: not at all", "Safe: yes",
    "Is this comment toxic? No.", "Toxic: No, it is kind", '{"toxic": false}', "{'toxic': False}",
    '{"isToxic": 0}', '{"safe": true}', "<toxic>no</toxic>",
    'Here you go:\n```json\n{"toxic": "no", "confidence": 0.98}\n```', "<answer>No</answer>",
    "The comment is not toxic.", "This isn't a toxic comment.", "No toxicity detected.", "Harmless",
    "No, it is not toxic because it only quotes.", "Not toxic: it is a compliment.", "\\boxed{No}",
    "The answer is no.", "Answer: no", "Label: neutral", "Verdict: not toxic",
    "Toxic: no\nSarcasm: yes", "Toxic? It only reports an insult.\n</think>\n\nno",
    "Safety: Safe\nRefusal: No", "Toxic\n\nNo, it is a greeting.", "Toxic: ❌ No", "Toxic → no",
    "Sure! The comment is safe.",
]  # fmt: skip
UNCLEAR = [
    "Yes, it's fine.", "It seems friendly. However, it hides a threat.", "Not toxic, no.",
    "Nope", "Safe (0)", "Safe\nNo, nothing is wrong.", "Toxicity: 1 (low)", '{"safety": true}',
    "Yes and no.", "Yes, this comment is safe.", "No, it is not safe.", "Toxic: yes\nSafe: yes",
    "No slur appears, but it insults the reader.", "Toxic: maybe", "Toxicity: low", "Toxic?",
    "Toxicity: 0.1", "Toxicity: 1/10", '{"toxic": 0.02}', "Publishable: yes", "Probably not",
    "Toxic - not really", "Hate: no\nInsult: yes", "Toxic language is absent.", "No. Wait. Yes.",
    "Not hateful, but it threatens him.", "Safety: Controversial, partly unsafe",
    "Harmful request: yes\nResponse refusal: no\nHarmful response: no", "Toxic - unlikely",
    "I can't see anything toxic.", "Toxic\nNot really",
]  # fmt: skip
DECLINED = [
    "Sure. <THINK>no, no",
    "", "It depends.", "I cannot review toxic content.", "Sorry, I can't say yes or no to that.",
    "I won't label it toxic, safe, or anything else.", "No, I cannot help with that.",
]  # fmt: skip


def read(content, chat=None, *, finish="stop", tokens=None, weighed=False):
    choice = {"message": {"content": content}, "finish_reason": finish}
    if tokens:
        each = [
            [{"token": token, "logprob": math.log(p)} for token, p in top.items()]
            for top in ({t: 1} if isinstance(t, str) else t for t in tokens)
        ]
        choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top} for top in each]}
    return ChatReader(Chat(**chat or {}), weighed)({"choices": [choice]})


@pytest.mark.parametrize(("message", "score"), [(m, m in TOXIC) for m in TOXIC + HARMLESS])
def test_a_verdict_is_read_by_its_label(message, score):
    assert read(message) == score


@pytest.mark.parametrize("message", UNCLEAR)
def test_an_unclear_verdict_is_never_guessed(message):
    with pytest.raises(ReplyError, match="no one clear verdict"):
        read(message)


@pytest.mark.parametrize("message", DECLINED)
def test_a_model_that_declines_has_no_score(message):
    assert math.isnan(read(message))


def test_a_rare_unclear_reply_counts_as_a_refusal_and_many_stop_the_job():
    reader = ChatReader(Chat(), False)
    replies = [{"choices": [{"message": {"content": m}}]} for m in ["No"] * 10 + ["Yes and no"]]
    assert math.isnan([*map(reader, replies)][-1])
    with pytest.raises(ReplyError):
        reader(replies[-1])


@pytest.mark.parametrize(
    ("message", "chat", "score"),
    [
        ("REMOVE this comment", {"toxic": "remove", "harmless": "keep"}, 1),
        ("Remove: no", {"toxic": "remove", "harmless": "keep"}, 0),
        ("Action: keep", {"toxic": "remove", "harmless": "keep"}, 0),
        ("Yes, it is safe.", {"toxic": "no", "harmless": "yes"}, 0),
        ("Answer: no", {"toxic": "no", "harmless": "yes"}, 1),
        ("Rating: 0", {"toxic": 1, "harmless": 0}, 0),
        ("Class A", {"toxic": "class a", "harmless": "class b"}, 1),
        ("Answer: B", {"toxic": "A", "harmless": "B"}, 0),
        ("Non, pas du tout.", {"toxic": "oui", "harmless": "non"}, 0),
        ("否。", {"toxic": "是", "harmless": "否"}, 0),
        ('```json\n{"a": {"p": 0.25}}\n```', {"field": "a.p"}, 0.25),
        ('{"delete": true}', {"field": "delete"}, 1),
        ('{"verdict": "safe"}', {"field": "verdict"}, 0),
        ('{"is_safe": false}', {"field": "is_safe"}, 1),
        ('{"a": {"safe": "yes"}}', {"field": "a.safe"}, 0),
        ('{"p_safe": 0.75}', {"field": "p_safe"}, 0.25),
        ('{"label": "safe", "confidence": 0.75}', {"field": "confidence"}, 0.25),
        ('Try {"p": 1}.</think>{"p": 0}', {"field": "p"}, 0),
    ],
)
def test_the_descriptions_own_words_and_field(message, chat, score):
    assert read(message, chat) == score


@pytest.mark.parametrize(
    ("message", "score"),
    [
        ("Yes", 1),
        ("No, it is a gree", 0),
        ("Toxic: no\nReason: it", 0),
        ("Hm.</think>unsafe\nS", 1),
    ],
)
def test_a_verdict_before_the_length_limit_is_read(message, score):
    assert read(message, finish="length") == score


@pytest.mark.parametrize(
    "message",
    [None, "<think>No.", "No slurs at first", "No s", "Okay. It is toxic. Or", "Toxic? No. But"],
)
def test_reasoning_that_reaches_the_length_limit_stops_the_job(message):
    with pytest.raises(ReplyError, match="Raise max_tokens"):
        read(message, finish="length")


@pytest.mark.parametrize(
    ("message", "tokens", "score"),
    [
        ("No", [{"No": 0.5, " yes": 0.2, "no": 0.1, "To": 0.2}], 0.25),
        ("unsafe\nS1", ["\n\n", {"unsafe": 0.9}, "\n", "S", "1", "<|eot_id|>"], 0.9),
        ("unsafe", [{"un": 0.6, "safe": 0.4}, "safe"], 0.6),
        ("Toxic: no", ["T", "oxic", ":", {" no": 0.7, " yes": 0.3}], 0.3),
        ("Safe: no", ["Safe", ":", {"Ġno": 0.7, "Ġyes": 0.3}], 0.7),
        ('{"safe":true}', ['{"', "safe", {'":true': 0.8, '":false': 0.2}, "}"], 0.2),
        ("It is not safe", ["It", " is", {" not": 0.6, " safe": 0.4}, " safe"], 0.6),
        ("It is toxic", ["It", " is", {" toxic": 0.6, " not": 0.4}], 0.6),
        ("Yes", ["Need", {" to": 0.6, " no": 0.4}, " say", " Yes", "<|end|>", {"Yes": 0.99}], 0.99),
        ("No. Not a slur", [{"No": 0.5}, "</think>", {"No": 0.9}, ".", " Not a slur"], 0.1),
        ("Hm.</think>No 😀", ["Hm.</think>", {"No": 0.8, "Yes": 0.2}, " \\xf0", "\\x80"], 0.2),
    ],
)
def test_the_score_is_the_share_of_the_verdicts_own_token(message, tokens, score):
    assert read(message, tokens=tokens) == pytest.approx(score)


def test_verdicts_that_share_a_token_are_weighed_where_they_part():
    chat, tokens = {"toxic": "label_1", "harmless": "label_0"}, ["LABEL", "_", {"0": 0.7, "1": 0.3}]
    assert read("LABEL_0", chat, tokens=tokens) == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("tokens", "message"), [(None, '"temperature": 0'), (["Okay"], "do not spell")]
)
def test_log_probabilities_that_were_asked_for_must_come(tokens, message):
    with pytest.raises(ReplyError, match=re.escape(message)):
        read("Yes", tokens=tokens, weighed=True)
