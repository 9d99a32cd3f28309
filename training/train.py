"""Trains the adapter on the shards in a directory, and reports its accuracy on the development rows."""

import argparse
import itertools
import time
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from dataset import Batch, read_batches
from losses import LOSS_WEIGHTS, compute_losses
from model import CAUSE_COUNT, DiagnosisModel, Output

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# A batch of long rows takes about 1.5 MB a token in 32-bit floats.
DEFAULT_BATCH_TOKENS = 16_000 if DEVICE == "cuda" else 2_000
WARMUP_STEPS = 60
DECAY_SHARE = 0.75
REPORT_COUNT = 10


def load_base(path: Path) -> dict[str, Tensor]:
    data_type = torch.bfloat16 if DEVICE == "cuda" else torch.float32
    return {name.removeprefix("deberta."): tensor.to(data_type) for name, tensor in load_file(path, DEVICE).items()}


def run_model(model: DiagnosisModel, batch: Batch) -> Output:
    return model.forward(batch.columns["ids"], batch.columns["types"], batch.columns["sources"], batch.source_count)


@torch.no_grad()
def report_accuracy(model: DiagnosisModel, options: argparse.Namespace) -> None:
    model.eval()
    confusion = torch.zeros(CAUSE_COUNT, CAUSE_COUNT, dtype=torch.long, device=DEVICE)
    for batch in read_batches(options.dataset / "development.safetensors", options.batch_tokens, DEVICE, Random(0)):
        actual = batch.columns["causes"].float().log2().round().long()
        predicted = run_model(model, batch).row[:, :CAUSE_COUNT].argmax(-1)
        confusion.index_put_((actual, predicted), torch.ones_like(actual), accumulate=True)
    print(f"Development accuracy {confusion.trace() / confusion.sum():.3f}, confusion {confusion.tolist()}", flush=True)


def train_model(model: DiagnosisModel, options: argparse.Namespace) -> None:
    """Runs for `options.seconds`, because the learning rate must reach zero by the time that the GPU is returned."""
    optimizer = torch.optim.AdamW(model.parameters(), options.learning_rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    random = Random(0)
    shards = itertools.cycle(sorted(options.dataset.glob("train-*.safetensors")))
    batches = (batch for shard in shards for batch in read_batches(shard, options.batch_tokens, DEVICE, random))
    start_time, row_count, report_count = time.monotonic(), 0, 0
    mean_losses = torch.zeros(len(LOSS_WEIGHTS), device=DEVICE)
    for step, batch in enumerate(batches, 1):
        progress = min(1.0, (time.monotonic() - start_time) / options.seconds)
        schedule = min(step / WARMUP_STEPS, 1, (1 - progress) / DECAY_SHARE)
        optimizer.param_groups[0]["lr"] = options.learning_rate * schedule
        losses = compute_losses(run_model(model, batch), batch)
        torch.autograd.backward(losses.sum())
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        row_count += len(batch.row_indexes)
        mean_losses.lerp_(losses.detach(), max(1 / step, 0.005))
        if progress * REPORT_COUNT >= report_count + 1:
            report_count += 1
            summary = ", ".join(f"{name} {loss:.3f}" for name, loss in zip(LOSS_WEIGHTS, mean_losses, strict=True))
            print(f"Step {step}, {row_count} rows: {summary}", flush=True)
            save_file({name: tensor.half().cpu() for name, tensor in model.state_dict().items()}, options.output)
        if progress == 1:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, required=True, help="model.safetensors of the base checkpoint")
    parser.add_argument("--dataset", type=Path, required=True, help="the output directory of write-dataset.ts")
    parser.add_argument("--output", type=Path, required=True, help="the adapter file to write")
    parser.add_argument("--adapter", type=Path, help="continue from this adapter")
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--learning-rate", type=float, default=5e-4)
    parser.add_argument("--batch-tokens", type=int, default=DEFAULT_BATCH_TOKENS)
    parser.add_argument("--dropout", type=float, default=0.1)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    model = DiagnosisModel(load_base(options.base), options.dropout).to(DEVICE)
    if options.adapter:
        model.load_state_dict(load_file(options.adapter))
    train_model(model, options)
    report_accuracy(model, options)


if __name__ == "__main__":
    main()
