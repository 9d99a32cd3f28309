"""The training objective. A negative target, or an empty label mask, adds no loss."""

import torch
from torch import Tensor
from torch.nn import functional

from dataset import Batch
from model import ANSWER, SOURCE, TYPES_PER_ROLE, Output

LOSS_WEIGHTS = {
    "spans": 2.0,
    "evidence": 0.3,
    "is_rule": 0.3,
    "violation": 5.0,
    "sources": 2.0,
    "row": 0.7,
    "cause": 0.8,
}
CAUSE_SMOOTHING = 0.03


def average_masked(losses: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask, losses, 0).sum() / mask.sum().clamp(min=1)


def compute_binary_loss(logits: Tensor, targets: Tensor, mask: Tensor | bool = True) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets.clamp(0, 1).float(), reduction="none")
    return average_masked(losses, (targets >= 0) & mask)


def compute_set_loss(probabilities: Tensor, label_masks: Tensor) -> Tensor:
    """The negative log of the total probability of the labels whose bits are set in `label_masks`."""
    is_allowed = (label_masks[..., None] >> torch.arange(probabilities.shape[-1], device=label_masks.device)) & 1
    return average_masked(-torch.log((probabilities * is_allowed).sum(-1) + 1e-8), label_masks > 0)


def compute_losses(output: Output, batch: Batch) -> Tensor:
    """Returns the weighted losses, in the order of LOSS_WEIGHTS."""
    columns = batch.columns
    roles = columns["types"] // TYPES_PER_ROLE
    attention = output.evidence_scores.masked_fill((roles != SOURCE)[:, None, :], -1e4).softmax(-1)
    source_targets = output.source_weights @ torch.stack([columns["is_relevant"], columns["is_at_fault"]], -1).float()
    has_tokens = output.source_weights.sum(-1, keepdim=True) > 0
    cause_logits, row_logits = output.row[:, :-2], output.row[:, -2:]
    smoothing = average_masked(-cause_logits.log_softmax(-1).mean(-1), columns["causes"] > 0)
    losses = {
        "spans": compute_set_loss(output.spans.softmax(-1), columns["span_labels"]),
        "evidence": compute_set_loss(attention @ (output.source_weights > 0).float().mT, columns["evidence"]),
        "is_rule": compute_binary_loss(output.is_rule, columns["is_rule"]),
        "violation": compute_binary_loss(output.is_violation, columns["is_violation"], roles != ANSWER)
        + 0.5 * compute_binary_loss(output.is_violation, columns["is_violation"], roles == ANSWER),
        "sources": compute_binary_loss(output.sources, source_targets.round(), has_tokens),
        "row": compute_binary_loss(row_logits, torch.stack([columns["has_bad_claim"], columns["is_sufficient"]], -1)),
        "cause": compute_set_loss(cause_logits.softmax(-1), columns["causes"]) + CAUSE_SMOOTHING * smoothing,
    }
    return torch.stack([losses[name] * weight for name, weight in LOSS_WEIGHTS.items()])
