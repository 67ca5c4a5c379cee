"""seqlabel.nn.CRF beside pytorch-crf, on one thread."""

import torch
import torchcrf

from benchmarks import measure
from seqlabel.nn import CRF

BATCH, TIME = 64, 100


def compare(tags: int) -> None:
    emissions = torch.randn(BATCH, TIME, tags, requires_grad=True)
    gold, mask = torch.randint(tags, (BATCH, TIME)), torch.ones(BATCH, TIME, dtype=torch.bool)
    ours, theirs = CRF(tags, batch_first=True), torchcrf.CRF(tags, batch_first=True)
    ours.load_state_dict(theirs.state_dict())

    @torch.no_grad()
    def decode(crf: torch.nn.Module) -> object:
        return crf.decode(emissions, mask)

    jobs = {
        "loss and gradient": lambda crf: crf(emissions, gold, mask).backward(),
        "decoding": decode,
    }
    for name, job in jobs.items():
        seconds = measure.best_times(
            [lambda job=job, crf=crf: job(crf) for crf in (ours, theirs)], 15
        )
        speeds = [BATCH * TIME / each / 1e6 for each in seconds]
        measure.row(str(tags), name, *speeds, f"{speeds[0] / speeds[1]:.1f}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    measure.heading("tags", "job", "seqlabel, M tokens/s", "pytorch-crf", "ratio")
    for tags in (4, 17, 100):
        compare(tags)
