"""Chooses how to run a network. torch and the dense networks are imported only if chosen."""

from seqlabel.arrays import Bools
from seqlabel.runtime.folded import FoldedScorer, obstacle_to_folding
from seqlabel.runtime.scorer import Scorer, WindowScorer
from seqlabel.store.model_data import ModelData


def scorer_for(data: ModelData, allowed: Bools, unit: str, device: str | None) -> Scorer:
    """Return the quickest scorer of a network. `allowed` are the transitions of its task."""
    if data.recipe.head and device is None and data.runs_without_torch:
        from seqlabel.runtime.dense.roles import RoleNetwork

        return RoleNetwork(data, allowed)
    if device is not None or obstacle_to_folding(data, unit):
        return unfolded_scorer(data, allowed, device)
    return FoldedScorer(data, allowed)


def unfolded_scorer(data: ModelData, allowed: Bools, device: str | None) -> WindowScorer:
    """Return the dense scorer, unless the network needs torch or a device is asked for."""
    if device is None and data.runs_without_torch:
        from seqlabel.runtime.dense.network import DenseNetwork

        return DenseNetwork(data, allowed)
    from seqlabel.nn.runners import TorchNetwork

    return TorchNetwork(data, allowed, device or "cpu")
