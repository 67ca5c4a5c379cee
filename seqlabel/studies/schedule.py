"""Finds the runs that a study's folder lacks, and shares them among processes."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator, Sequence

import torch

from seqlabel.errors import OptionError, SeqlabelError
from seqlabel.nn.devices import choose_device
from seqlabel.parallel import map_in_processes
from seqlabel.studies.plan import Plan, share_name
from seqlabel.studies.records import Keys, Outcome, Record
from seqlabel.studies.runner import Job, Runner
from seqlabel.training.progress import Progress

_MOST_JOBS = 8  # by default, as each process holds the corpora


def run_all(plan: Plan, runner: Runner, jobs: int | None, is_shown: bool) -> list[Outcome]:
    if jobs is not None and not (type(jobs) is int and jobs > 0):
        raise OptionError(f"jobs is {jobs!r}; expected a whole number from 1.")
    keys = Keys(runner.format, runner.encoding)
    distinct: dict[str, Job] = {}  # conditions may share a run
    places = []
    for condition in plan.conditions:
        tests = {
            keys.of_test(name, path, condition.vocabulary): (name, path, condition.vocabulary)
            for name, path in condition.tests.items()
        }
        for (share, variant), runs in condition.runs.items():
            for run in runs:
                names = [condition.name, share_name(share) * (share != 1), variant]
                label = ", ".join(filter(None, [*names, f"seed {run.seed}"]))
                key = keys.of_run(run)
                distinct.setdefault(key, Job(key, label, run, {})).tests.update(tests)
                for test_key, (test, _, _) in tests.items():
                    places.append(((condition.name, test, share, variant, run.seed), key, test_key))
    records = _records(list(distinct.values()), runner, jobs, Progress(is_shown))
    return [
        Outcome(*place, key, records[key], records[key].tests[test_key])
        for place, key, test_key in places
    ]


def _records(
    wanted: Sequence[Job], runner: Runner, jobs: int | None, progress: Progress
) -> dict[str, Record]:
    records = {}
    for job in wanted:
        record = Record.read(runner.folder / f"{job.key}.json")
        if record and record.tests.keys() >= job.tests.keys():
            records[job.key] = record
    # Seed by seed, so that a variant that cannot run fails early.
    pending = sorted((job for job in wanted if job.key not in records), key=lambda j: j.run.seed)
    progress.note(f"runs: {len(records):,} done, {len(pending):,} to do")
    if not pending:
        return records
    _check([job for job in pending if job.run.seed == pending[0].run.seed], runner, progress)
    is_on_cpu = choose_device(runner.device).type == "cpu"
    jobs = min(jobs or (min(os.cpu_count() or 1, _MOST_JOBS) if is_on_cpu else 1), len(pending))
    if jobs == 1:
        done = (runner(job) for job in pending)
    else:
        start_method = "spawn" if torch.cuda.is_available() else None  # CUDA cannot be forked
        without_corpora = dataclasses.replace(runner)
        done = map_in_processes(without_corpora, pending, jobs, True, start_method)
    with contextlib.closing(done), progress.bar("runs", len(records), len(wanted)) as advance:
        for job in pending:
            with _naming(job):
                records[job.key] = record = next(done)
            progress.note(f"{len(records)}/{len(wanted)} {job.label}: {_summary(job, record)}")
            advance(1)
    return records


def _check(jobs: Sequence[Job], runner: Runner, progress: Progress) -> None:
    """Check the recipes and corpora before any training, and say how each file was read."""
    notes: dict[str, None] = {}
    for job in jobs:
        with _naming(job):
            notes |= dict.fromkeys(runner.prepare(job.run)[1].notes())
    for note in notes:
        progress.note(note)


@contextlib.contextmanager
def _naming(job: Job) -> Iterator[None]:
    try:
        yield
    except SeqlabelError as error:
        raise type(error)(f"{job.label}: {error}") from None


def _summary(job: Job, record: Record) -> str:
    scores = []
    for key, (name, _, _) in job.tests.items():
        main = next(iter(record.tests[key]["counts"]))
        scores.append(f"{name} {main} {record.tests[key]['scores'].get(main, 0):.2f}")
    return ", ".join(scores)
