# Trains a small network on made-up data: alone, or under torchrun on several GPUs or nodes.
# On USR1 it saves a checkpoint and ends, and it goes on from that when it is started again.
import argparse
import os
import signal
import time

warned = False


def on_warning(*_: object) -> None:
    global warned
    warned = True  # only that: the loop saves, between two steps


signal.signal(signal.SIGUSR1, on_warning)

import torch  # noqa: E402 (importing it can take long, so the handler comes first)
import torch.distributed as dist  # noqa: E402

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=200)
parser.add_argument("--batch", type=int, default=256)
parser.add_argument("--lr", type=float, default=0.01)
parser.add_argument("--load-seconds", type=float, default=0, help="pretend to wait for each batch")
parser.add_argument("--checkpoint", default="checkpoint.pt")
options = parser.parse_args()

# torchrun tells each process its place in these variables.
rank, ranks = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
device = torch.device("cpu")
if torch.cuda.is_available():
    device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    torch.cuda.set_device(device)
distributed = "RANK" in os.environ
if distributed:
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
print(f"rank {rank} of {ranks} uses {device}" + (f" with {dist.get_backend()}" if distributed else ""))

torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(32, 128), torch.nn.ReLU(), torch.nn.Linear(128, 1)).to(device)
optimizer = torch.optim.Adam(model.parameters(), lr=options.lr)
step = 0
if os.path.exists(options.checkpoint):
    saved = torch.load(options.checkpoint, map_location=device)
    model.load_state_dict(saved["model"])
    optimizer.load_state_dict(saved["optimizer"])
    step = saved["step"]
    if rank == 0:
        print(f"going on from step {step}")
network = torch.nn.parallel.DistributedDataParallel(model) if distributed else model

while step < options.steps:
    time.sleep(options.load_seconds)
    # A batch depends only on the step and the rank, so a broken run sees the same data.
    x = torch.randn(options.batch, 32, generator=torch.Generator().manual_seed(step * ranks + rank)).to(device)
    loss = torch.nn.functional.mse_loss(network(x), x.sin().sum(1, keepdim=True))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    step += 1
    if rank == 0 and step % 50 == 0:
        print(f"step {step}: loss {loss.item():.4f}")
    # All ranks must stop at the same step, so they ask each other.
    stop = torch.tensor(float(warned), device=device)
    if distributed:
        dist.all_reduce(stop)
    if stop.item():
        break

if rank == 0 and (warned or step < options.steps):
    # Write, then rename: a job that is killed meanwhile keeps the older checkpoint.
    state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
    torch.save(state, options.checkpoint + ".new")
    os.replace(options.checkpoint + ".new", options.checkpoint)
    print(f"saved step {step}")
if rank == 0 and step == options.steps:
    total = sum(weights.double().sum().item() for weights in model.parameters())
    print(f"finished {step} steps; the weights add up to {total!r}")
# A warning that comes while Python shuts down would otherwise kill it.
signal.signal(signal.SIGUSR1, signal.SIG_IGN)
if distributed:
    dist.destroy_process_group()
