"""Trains a small network for a second or so, and prints its rate: torch_batches.py BATCH"""

import sys
import time

import torch

batch = int(sys.argv[1])
device = "cuda" if torch.cuda.is_available() else "cpu"
layers = [layer for _ in range(4) for layer in (torch.nn.Linear(2048, 2048, device=device), torch.nn.ReLU())]
model = torch.nn.Sequential(*layers)
inputs = torch.randn(batch, 2048, device=device)


def step():
    model.zero_grad()
    loss = model(inputs).square().mean()
    loss.backward()
    with torch.no_grad():
        for weights in model.parameters():
            weights -= 0.01 * weights.grad
    loss.item()  # waits for the card


step()
steps, start = 0, time.perf_counter()
while time.perf_counter() - start < 0.7:
    step()
    steps += 1
print(f"trained {steps * batch / (time.perf_counter() - start):,.1f} samples/s")
