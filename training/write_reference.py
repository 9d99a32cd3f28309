"""Writes PyTorch's outputs for the first development rows. `e2e/models.test.ts` compares the ONNX graph with them."""

import argparse
import json
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file

from dataset import read_batches
from model import DiagnosisModel
from train import DEVICE, load_base, run_model

ROW_COUNT = 8


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("base", "dataset", "adapter", "output"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    options = parser.parse_args()
    model = DiagnosisModel(load_base(options.base)).to(DEVICE).eval()
    model.load_state_dict(load_file(options.adapter))
    rows = {}
    for batch in read_batches(options.dataset / "development.safetensors", 1, DEVICE, Random(0)):
        if (index := batch.row_indexes[0]) < ROW_COUNT:
            output = run_model(model, batch)
            logits = [round(logit, 3) for logit in output.row[0].tolist() + output.signals[0].tolist()]
            rows[index] = {"tokenCount": int(batch.columns["ids"].count_nonzero()), "logits": logits}
    options.output.write_text(json.dumps([rows[index] for index in range(ROW_COUNT)]))


if __name__ == "__main__":
    main()
