# Keeps a GPU waiting for its data, or not: a loader prepares each batch on the CPU, and that takes
# three times as long as the GPU's work on it, on whichever card this runs.
import argparse
import time

import torch

parser = argparse.ArgumentParser()
parser.add_argument("--workers", type=int, default=0, help="processes that prepare batches")
parser.add_argument("--seconds", type=float, default=40)
options = parser.parse_args()
weights = torch.randn(4096, 4096, device="cuda")


def step(batch: torch.Tensor) -> float:
    x = batch.cuda().expand(4096, -1)
    for _ in range(20):
        x = torch.tanh(x @ weights)
    return float(x.sum())


step(torch.randn(4096))
started = time.perf_counter()
step(torch.randn(4096))
step_seconds = time.perf_counter() - started


def prepare(_: int) -> torch.Tensor:
    """Stands for decoding and cropping images."""
    until = time.process_time() + 3 * step_seconds
    while time.process_time() < until:
        pass
    return torch.randn(4096)


loader = torch.utils.data.DataLoader(range(10**9), batch_size=None, collate_fn=prepare, num_workers=options.workers,
                                     multiprocessing_context="fork" if options.workers else None)
started = time.perf_counter()
for steps, batch in enumerate(loader, 1):
    step(batch)
    if time.perf_counter() - started > options.seconds:
        break
print(f"{steps / (time.perf_counter() - started):.1f} steps a second with {options.workers} workers")
