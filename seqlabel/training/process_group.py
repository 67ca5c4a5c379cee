"""The processes that train one network together: one alone, or those that `torchrun` started.

Each batch is shared out among them, so they take the steps that one process would take. The leader
alone scores dev, shows progress and writes files.
"""

import atexit
import os
from collections.abc import Callable
from typing import TypeVar, cast

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from seqlabel.arrays import Ints
from seqlabel.nn.devices import choose_device
from seqlabel.nn.networks import Network
from seqlabel.training.batching import Batcher

T = TypeVar("T")


class ProcessGroup:
    def __init__(self, device: str | None) -> None:
        self.device = choose_device(device)
        self.rank, self.size = 0, 1
        if "TORCHELASTIC_RUN_ID" in os.environ and int(os.environ["WORLD_SIZE"]) > 1:
            self._join()

    def _join(self) -> None:
        is_cuda = self.device.type == "cuda"
        if is_cuda:
            self.device = choose_device(f"cuda:{os.environ['LOCAL_RANK']}")
            torch.cuda.set_device(self.device)
        if not distributed.is_initialized():
            distributed.init_process_group("nccl" if is_cuda else "gloo")
            atexit.register(_leave)
        self.rank, self.size = distributed.get_rank(), distributed.get_world_size()

    @property
    def is_leader(self) -> bool:
        return self.rank == 0

    def by_leader(self, function: Callable[[], T]) -> T:
        """Call `function` in the leader alone, and return its result in every process."""
        box = [function() if self.is_leader else None]
        if self.size > 1:
            distributed.broadcast_object_list(box)
        return cast(T, box[0])

    def total(self, *values: float) -> list[float]:
        """Return each value's sum over the processes."""
        if self.size == 1:
            return list(values)
        sums = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(sums)
        return sums.tolist()

    def loss_of(
        self, examples: Batcher, network: Network, has_plug_ins: bool
    ) -> Callable[[Ints], tuple[Tensor, int]]:
        """Return `Batcher.loss` for this process's share of a batch. Its backward pass leaves
        each parameter with the mean gradient of all the shares."""
        share = _Share(examples, network, slice(self.rank, None, self.size))
        if self.size == 1:
            return share
        # A plug-in may have parameters that it does not use.
        return DistributedDataParallel(share, find_unused_parameters=has_plug_ins)


class _Share(nn.Module):
    def __init__(self, examples: Batcher, network: Network, own: slice) -> None:
        super().__init__()
        self.batcher, self.network, self.own = examples, network, own

    def forward(self, batch: Ints) -> tuple[Tensor, int]:
        if len(chosen := batch[self.own]):
            return self.batcher.loss(self.network, chosen)
        return 0 * self.batcher.loss(self.network, batch[:1])[0], 0  # the others wait for it


def _leave() -> None:
    if distributed.is_initialized():
        distributed.destroy_process_group()
