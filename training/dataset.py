"""Reads the shards of `write-dataset.ts` as padded batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file
from torch import Tensor

TOKEN_PADDING = {
    "ids": 0,
    "types": 0,
    "sources": -1,
    "span_labels": 0,
    "evidence": 0,
    "is_rule": -1,
    "is_violation": -1,
    "is_relevant": -1,
    "is_at_fault": -1,
}
ROW_COLUMNS = ("causes", "has_bad_claim", "is_sufficient")
LENGTH_MULTIPLE = 16
MAX_BATCH_ROWS = 64


@dataclass
class Batch:
    row_indexes: list[int]
    columns: dict[str, Tensor]
    source_count: int


def group_rows(lengths: list[int], token_budget: int) -> list[list[int]]:
    """Groups row indexes by similar length, with at most `token_budget` tokens in a group."""
    groups: list[list[int]] = [[]]
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = len(groups[-1])
        if size == MAX_BATCH_ROWS or (size > 0 and (size + 1) * lengths[index] > token_budget):
            groups.append([])
        groups[-1].append(index)
    return groups


def read_batches(path: Path, token_budget: int, device: str, random: Random) -> Iterator[Batch]:
    shard = load_file(path, device)
    lengths: list[int] = shard["lengths"].tolist()
    starts = shard["lengths"].cumsum(0) - shard["lengths"]
    source_count = max(1, int(shard["sources"].max()) + 1)
    groups = group_rows(lengths, token_budget)
    random.shuffle(groups)
    for group, indexes in [(group, torch.tensor(group, device=device)) for group in groups]:
        offsets = torch.arange(-(-lengths[group[-1]] // LENGTH_MULTIPLE) * LENGTH_MULTIPLE, device=device)
        is_padding = offsets >= shard["lengths"][indexes, None]
        positions = (starts[indexes, None] + offsets).masked_fill(is_padding, 0)
        columns = {
            name: shard[name][positions].long().masked_fill(is_padding, value) for name, value in TOKEN_PADDING.items()
        }
        yield Batch(group, columns | {name: shard[name][indexes].long() for name in ROW_COLUMNS}, source_count)
