"""A frozen DeBERTa-v3 encoder with a LoRA adapter and the diagnosis heads.

`lib/diagnosis/model/` runs the same computation in ONNX, and a test compares the two.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_SIZE, BUCKET_COUNT, MAX_POSITION, EPSILON = 64, 256, 512, 1e-7
LORA_RANK = 32
# Of the base's twelve. Linear probes for support and relevance peak at layer 10, and the attention scores of layer 12
# are too sensitive for 8-bit weights.
LAYER_COUNT = 10
LINEAR_NAMES = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
# The order of ROLES in encode-window.ts.
MARKER, HEADER, SOURCE, PROMPT, HISTORY, QUESTION, ANSWER, COMPLAINT = range(8)
TYPES_PER_ROLE = 8
CAUSE_COUNT, SPAN_LABEL_COUNT, EVIDENCE_SIZE, ROW_SIZE, SIGNAL_COUNT = 5, 6, 32, 64, 9
# Span labels, flags (is_rule, is_violation, is_relevant, is_at_fault), evidence query and key, and two row vectors.
TOKEN_OUTPUT_SIZES = (SPAN_LABEL_COUNT, 4, EVIDENCE_SIZE, EVIDENCE_SIZE, ROW_SIZE, ROW_SIZE)
MIN_LOGIT = -10.0


@dataclass
class Output:
    """Logits. The first dimension is the row."""

    spans: Tensor
    is_rule: Tensor
    is_violation: Tensor
    sources: Tensor
    """For each source: is_relevant and is_at_fault."""
    source_weights: Tensor
    """[row, source, token]: averages over the tokens of each source."""
    evidence_scores: Tensor
    """[row, token, token]: how well the second token serves as evidence for the first."""
    signals: Tensor
    row: Tensor
    """The causes, then has_bad_claim and is_sufficient."""


def get_bucket_indexes(distances: Tensor) -> Tensor:
    """Maps relative positions to rows of the position embeddings: exact up to 128, then logarithmic."""
    middle = BUCKET_COUNT // 2
    ratios = torch.log(distances.abs().clamp(min=1) / middle) / math.log((MAX_POSITION - 1) / middle)
    logarithmic = ((torch.ceil(ratios * (middle - 1)) + middle) * distances.sign()).long()
    buckets = torch.where(distances.abs() <= middle, distances, logarithmic)
    return (buckets + BUCKET_COUNT).clamp(0, 2 * BUCKET_COUNT - 1)


def skew_scores(scores: Tensor) -> Tensor:
    """Maps [H, B, L, 2L] to [B, H, L, L] with output[i, j] = scores[i, L - 1 - i + j], as a view."""
    head_count, row_count, length, _ = scores.shape
    strides = (scores.stride(1), scores.stride(0), 2 * length - 1, 1)
    return scores.as_strided((row_count, head_count, length, length), strides, length - 1)


def normalize_states(states: Tensor, weights: dict[str, Tensor], name: str) -> Tensor:
    weight, bias = weights[f"{name}LayerNorm.weight"], weights[f"{name}LayerNorm.bias"]
    return functional.layer_norm(states, states.shape[-1:], weight, bias, EPSILON)


def run_layer(states: Tensor, positions: Tensor, padding: Tensor, weights: dict[str, Tensor], dropout: float) -> Tensor:
    """`positions` has the embeddings of 2L relative positions for the keys, then for the queries."""
    scale = 1 / math.sqrt(3 * HEAD_SIZE)

    def apply_linear(inputs: Tensor, name: str) -> Tensor:
        rows = inputs.flatten(0, -2)
        frozen = functional.linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"])
        adapted = torch.addmm(frozen, rows @ weights[f"{name}.lora_a"].T, weights[f"{name}.lora_b"].T)
        return torch.unflatten(adapted, 0, inputs.shape[:-1])

    def project_heads(inputs: Tensor, name: str) -> Tensor:
        return torch.unflatten(apply_linear(inputs, name), -1, (-1, HEAD_SIZE))

    def score_positions(tokens: Tensor, embeddings: Tensor, name: str) -> Tensor:
        scores = tokens.flatten(0, 1).transpose(0, 1) @ (project_heads(embeddings, name) * scale).permute(1, 2, 0)
        return skew_scores(torch.unflatten(scores, 1, tokens.shape[:2]))

    query_name, key_name, _, merge_name, expand_name, reduce_name = LINEAR_NAMES
    query, key, value = (project_heads(states, name) for name in LINEAR_NAMES[:3])
    bias = score_positions(query, positions[0], key_name) + padding + score_positions(key, positions[1], query_name).mT
    attended = functional.scaled_dot_product_attention(
        query.transpose(1, 2), key.transpose(1, 2), value.transpose(1, 2), bias.contiguous(), scale=scale
    )
    merged = functional.dropout(apply_linear(attended.transpose(1, 2).flatten(2), merge_name), dropout)
    states = normalize_states(states + merged, weights, "attention.output.")
    reduced = apply_linear(functional.gelu(apply_linear(states, expand_name)), reduce_name)
    return normalize_states(states + functional.dropout(reduced, dropout), weights, "output.")


def pool_maximum(logits: Tensor, mask: Tensor) -> Tensor:
    return logits.masked_fill(~mask[..., None], MIN_LOGIT).amax(1).clamp(min=MIN_LOGIT)


class DiagnosisModel(nn.Module):
    """Its parameters are the adapter. `base` stays frozen, and its data type is that of the computation."""

    def __init__(self, base: dict[str, Tensor], dropout: float = 0.0) -> None:
        super().__init__()
        self.base, self.dropout = base, dropout
        width = len(base["embeddings.LayerNorm.weight"])
        # One tensor holds the matrices of all layers.
        self.lora_a, self.lora_b = nn.ParameterList(), nn.ParameterList()
        for output_size, input_size in (base[f"encoder.layer.0.{name}.weight"].shape for name in LINEAR_NAMES):
            self.lora_a.append(torch.randn(LAYER_COUNT, LORA_RANK, input_size) / math.sqrt(input_size))
            self.lora_b.append(torch.zeros(LAYER_COUNT, output_size, LORA_RANK))
        self.type_embeddings = nn.Parameter(torch.zeros((COMPLAINT + 1) * TYPES_PER_ROLE, width))
        self.token_head = nn.Linear(width, sum(TOKEN_OUTPUT_SIZES))
        self.token_head.weight.data *= 0.3
        self.signal_head = nn.Linear(SIGNAL_COUNT, ROW_SIZE)
        self.row_head = nn.Linear(ROW_SIZE, CAUSE_COUNT + 2)

    def encode_tokens(self, ids: Tensor, types: Tensor) -> Tensor:
        words = self.base["embeddings.word_embeddings.weight"][ids]
        states = words + functional.embedding(types, self.type_embeddings).to(words.dtype)
        states = normalize_states(states, self.base, "embeddings.")
        length = ids.shape[1]
        distances = length - 1 - torch.arange(2 * length, device=ids.device)
        table = normalize_states(self.base["encoder.rel_embeddings.weight"], self.base, "encoder.")
        positions = table[get_bucket_indexes(torch.stack([distances, -distances]))]
        padding = (ids == 0)[:, None, None, :].to(words.dtype) * -1e4
        adapter = {
            f"{name}.{suffix}": matrices[index].to(words.dtype).unbind()
            for index, name in enumerate(LINEAR_NAMES)
            for suffix, matrices in (("lora_a", self.lora_a), ("lora_b", self.lora_b))
        }
        for layer in range(LAYER_COUNT):
            prefix = f"encoder.layer.{layer}."
            weights = {name.removeprefix(prefix): value for name, value in self.base.items() if name.startswith(prefix)}
            weights |= {name: matrices[layer] for name, matrices in adapter.items()}
            states = run_layer(states, positions, padding, weights, self.dropout if self.training else 0.0)
        return states

    def forward(self, ids: Tensor, types: Tensor, sources: Tensor, source_count: int) -> Output:
        outputs = self.token_head(self.encode_tokens(ids, types).float())
        spans, flags, queries, keys, first_states, answer_states = outputs.split(TOKEN_OUTPUT_SIZES, -1)
        roles = types // TYPES_PER_ROLE
        is_answer = roles == ANSWER
        membership = (sources[:, None, :] == torch.arange(source_count, device=ids.device)[:, None]).float()
        source_weights = membership / membership.sum(-1, keepdim=True).clamp(min=1)
        source_logits = source_weights @ flags[..., 2:]
        # The log-odds of: supported; unsupported or contradicted; contradicted; refusal; declined.
        label_groups = ([1], [2, 3], [3], [4], [5])
        span_logits = torch.stack([compute_group_logit(spans, group) for group in label_groups], -1)
        signals = torch.cat(
            [
                pool_maximum(torch.cat([span_logits, flags[..., 1:2]], -1), is_answer),
                pool_maximum(flags[..., 1:2], (roles == PROMPT) | (roles == QUESTION)),
                pool_maximum(source_logits, membership.sum(-1) > 0),
            ],
            -1,
        )
        answer_state = (answer_states * is_answer[..., None]).sum(1) / is_answer.sum(1, keepdim=True).clamp(min=1)
        hidden = first_states[:, 0] + answer_state + self.signal_head(signals / 4)
        return Output(
            spans=spans,
            is_rule=flags[..., 0],
            is_violation=flags[..., 1],
            sources=source_logits,
            source_weights=source_weights,
            evidence_scores=queries @ keys.mT / math.sqrt(EVIDENCE_SIZE),
            signals=signals,
            row=self.row_head(functional.silu(hidden)),
        )


def compute_group_logit(logits: Tensor, group: list[int]) -> Tensor:
    columns = logits.unbind(-1)
    inside = torch.stack([column for index, column in enumerate(columns) if index in group])
    outside = torch.stack([column for index, column in enumerate(columns) if index not in group])
    return inside.logsumexp(0) - outside.logsumexp(0)
