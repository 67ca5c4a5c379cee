"""The radical study's other two experiments: classification and ranking, by what the network sees.

Each run has one thread, and there are as many at once as cores. Finished runs are cached.
"""

from benchmarks import measure, seeds

# The unit, and the embedders. They share the width, and none is pre-trained.
INPUTS = {
    "words": ("token", ["word"]),
    "characters": ("char", ["char"]),
    "radicals": ("char", ["radical"]),
    "words + radicals": ("token", ["word", "radical"]),
}
# The corpus, the score and the width.
RECIPES = {
    "classify-fnn": ("news-titles-zh", "accuracy", 64),
    "rank-dnn": ("ranking-zh", "ndcg@3", 512),
}
SEEDS = 3


def cells(recipe: str, input: str) -> list[str | float]:
    (corpus, score, width), (unit, names) = RECIPES[recipe], INPUTS[input]
    embedders = ", ".join(f"{name} = {{ width = {width // len(names)} }}" for name in names)
    runs = seeds.runs(recipe, corpus, {"task.unit": unit, "embedders": f"{{ {embedders} }}"}, SEEDS)
    size = f"{seeds.mean(runs, 'parameters') / 1000:,.0f}"
    return [f"`{recipe}`", input, f"{score} {seeds.spread(runs, score)}", size]


def report() -> None:
    measure.heading("recipe", "input", "score", "k parameters")
    measure.rows(cells, [(recipe, input) for recipe in RECIPES for input in INPUTS])


if __name__ == "__main__":
    report()
