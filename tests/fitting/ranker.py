"""Teaches the ranker to tell a chunk that answers from one that is only on the topic.

Each line of `fixtures/answers/pairs.jsonl` names four similar chunks, and gives questions that some or none of them
answer. The published weights stay as they are; a low-rank correction to them (LoRA) is written to
`bridge/language/ranker.safetensors`. This needs the `fitting` extra. Run `tests.fitting.evidence` afterwards.
"""

import json
import random

import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from bridge.evidence.indexing import sources
from bridge.evidence.indexing.extraction import extract
from bridge.evidence.indexing.gists import gist
from bridge.evidence.indexing.rows import chunk_from
from bridge.language import ranker
from tests.benchmarks.answers_data import ANSWERS, arguments, fingerprint, projects

RANK = 8
EPOCHS = 2
LEARNING_RATE = 2e-3
GROUPS_A_STEP = 3
MAX_TOKENS = 104
# Halfway between the published model and the trained one ranks the questions of `fit/` better than either does.
KEPT = 0.5


class Corrected(nn.Module):
    def __init__(self, linear):
        super().__init__()
        self.linear = linear
        self.down = nn.Parameter(torch.randn(RANK, linear.in_features) / linear.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, value):
        return self.linear(value) + value @ self.down.T.to(value.dtype) @ self.up.T.to(value.dtype)


def gists_of(project):
    found = {}
    for cite in filter(sources.may_read, sorted(sources.list_files(project.root))):
        for row in extract(str(project.root / cite), project.root).rows:
            chunk = chunk_from(row.shape, row.text)
            found.setdefault(fingerprint(chunk), gist(cite, chunk).text)
    return found


def groups(work):
    """Each is (texts, questions, labels), with a row of labels for each question. Chunks since cut anew are lost."""
    gists = {project.name: gists_of(project) for project in projects(ANSWERS / "fit", work)}
    for row in map(json.loads, (ANSWERS / "pairs.jsonl").read_text().splitlines()):
        known = gists[row["project"]]
        kept = [at for at, name in enumerate(row["chunks"]) if name in known]
        if len(kept) > 1:
            labels = [[float(at in answering) for at in kept] for answering in row["questions"].values()]
            yield [known[row["chunks"][at]] for at in kept], list(row["questions"]), torch.tensor(labels)


def loss_of(scores, labels):
    """Each score should say whether its chunk answers, and one that does should come first."""
    logits = scores / 2
    loss = functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum") / 2
    right_first = logits.log_softmax(1).masked_fill(labels == 0, -1e4).logsumexp(1)
    return loss - right_first[labels.any(1)].sum()


def main():
    examples = list(groups(arguments(__doc__).parse_args().work.resolve()))
    dice = random.Random(torch.manual_seed(0).initial_seed())
    tokenizer = AutoTokenizer.from_pretrained(ranker.MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(
        ranker.MODEL, dtype=torch.bfloat16, attn_implementation="eager"
    ).requires_grad_(False)
    for name, module in list(model.bert.encoder.named_modules()):
        if isinstance(module, nn.Linear):
            model.bert.encoder.set_submodule(name, Corrected(module))
    learned = {name: each for name, each in model.bert.named_parameters() if each.requires_grad}
    optimizer = torch.optim.AdamW(learned.values(), LEARNING_RATE, weight_decay=0)
    order = [group for _ in range(EPOCHS) for group in dice.sample(examples, len(examples))]
    recent = []
    for seen, (texts, questions, labels) in enumerate(order, 1):
        # Recognised speech may have no question mark.
        pairs = [(each.rstrip("?") if dice.random() < 0.2 else each, text) for each in questions for text in texts]
        # Few distinct shapes make matrix products in bfloat16 much faster.
        options = {"padding": True, "pad_to_multiple_of": 8, "truncation": True, "max_length": MAX_TOKENS}
        scores = model(**tokenizer(pairs, return_tensors="pt", **options)).logits.float().view(labels.shape)
        loss = loss_of(scores, labels)
        loss.backward()
        recent.append(loss.item() / len(questions))
        if seen % GROUPS_A_STEP == 0:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(seen / 60, 1 - seen / len(order))
            nn.utils.clip_grad_norm_(learned.values(), 1)
            optimizer.step()
            optimizer.zero_grad()
        if seen % 200 == 0:
            print(f"{seen} of {len(order)} groups, loss {sum(recent[-200:]) / 200:.3f}", flush=True)
    kept = {name: each.detach().half() * (KEPT if name.endswith("up") else 1) for name, each in learned.items()}
    save_file(kept, ranker.CORRECTION)


if __name__ == "__main__":
    main()
