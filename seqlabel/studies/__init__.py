"""Studies: variants of a recipe, trained with several seeds and compared on the same test sets."""

from collections.abc import Mapping, Sequence
from typing import Any

from seqlabel.paths import AnyPath, Corpora
from seqlabel.store.recipe import Parts
from seqlabel.studies.results import StudyResults, results_of

__all__ = ["StudyResults", "study"]


def study(
    study: AnyPath | Mapping[str, Any],
    *,
    output: AnyPath,
    train: Corpora | None = None,
    dev: Corpora | None = None,
    test: Corpora | None = None,
    settings: Mapping[str, Any] | None = None,
    variants: Sequence[str] | None = None,
    conditions: Sequence[str] | None = None,
    parts: Parts | None = None,
    jobs: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    progress: bool = False,
) -> StudyResults:
    """Train and score every run of a study that `output` does not hold yet, and write its tables.

    Args:
        study: the name of a bundled study, such as `radicals-quick`; a TOML file; or its tables.
        output: the folder for the models, `results.csv`, `summary.csv`, `tables.md`, `tables.tex`
            and `report.html`. Give the same folder again to resume or to extend a study.
        train: the training corpora, in place of the study's own, as for `seqlabel.train`.
        dev: the same, for the corpora on which the best epoch is chosen.
        test: one test set, several, or a mapping from each one's name to its file.
        settings: values that replace the study's, such as `{"seeds": 3}`, or every variant's,
            such as `{"training.epochs": 4}`.
        variants: run only the variants of these names.
        conditions: run only the conditions of these names.
        parts: embedders, encoders and objectives of your own, by the kind that names them.
        jobs: processes to train in, with one thread each. The default is one for each core, up
            to eight, and one on a GPU.
        format: the corpora's format. The default is to detect it.
        encoding: the corpora's encoding. The default is to detect it.
        device: `cpu` or `cuda`. The default is CUDA where there is one.
        progress: show a progress bar and each run's score on standard error.
    """
    from seqlabel.studies.plan import read_plan
    from seqlabel.studies.report import check_folder, write_report
    from seqlabel.studies.runner import Runner
    from seqlabel.studies.schedule import run_all

    files = {"train": train, "dev": dev, "test": test}
    plan = read_plan(study, files, settings or {}, variants, conditions)
    runner = Runner(check_folder(output, plan), parts, format, encoding, device)
    results = results_of(plan, run_all(plan, runner, jobs, progress))
    write_report(results, output)
    return results
