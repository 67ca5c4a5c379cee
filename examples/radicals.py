"""Characters, radicals and both in one small network, with one seed and no control.
The bundled study `radicals-quick` has both.

python examples/radicals.py train.txt test.txt
"""

import sys

import seqlabel

CHARACTERS = {"char": {"width": 32, "dropout": 0.05}}
RADICALS = {
    "radical": {"width": 16, "source": "components", "depth": 1, "pooling": "slots", "slots": 2}
}
INPUTS = {"characters": CHARACTERS, "radicals": RADICALS, "both": CHARACTERS | RADICALS}

train, test = sys.argv[1:]
print(seqlabel.report_parts(train))
for name, embedders in INPUTS.items():
    recipe = {
        "task": "words",
        "embedders": embedders,
        "encoder": {"kind": "window", "size": 5, "hidden": 64},
        "objective": "softmax",
        "training": {"epochs": 4, "learning_rate": 0.01},
    }
    scores = seqlabel.evaluate(seqlabel.train(recipe, train=train), test)
    print(f"{name:<12}F1 {scores['f1']:.2f}  OOV recall {scores.get('oov_recall', 0):.2f}")
