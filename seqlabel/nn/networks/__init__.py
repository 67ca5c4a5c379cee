"""A network is embedders and an encoder, under the head that its task needs."""

from seqlabel.nn.networks.base import Network
from seqlabel.nn.networks.labeller import Labeller
from seqlabel.nn.networks.pooled import Classifier, Ranker
from seqlabel.nn.networks.translator import Translator
from seqlabel.store.recipe import Recipe

__all__ = ["Network", "network_of"]

# By task. All the others label units.
_OF_WHOLE_TEXTS: dict[str, type[Network]] = {
    "classification": Classifier,
    "ranking": Ranker,
    "translation": Translator,
}


def network_of(recipe: Recipe) -> type[Network]:
    return _OF_WHOLE_TEXTS.get(recipe.task.kind, Labeller)
