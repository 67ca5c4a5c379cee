"""Fine-tunes a Hugging Face token classifier under a CRF, and tags its sentences.

Name a model, such as `bert-base-cased`. Without one, a tiny BERT with random weights stands in.
"""

import string
import sys

import torch
import transformers

from seqlabel.nn import CRF

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
CORPUS = [
    ("Ada Lovelace lived in London", "B-PER I-PER O O B-LOC"),
    ("New York welcomed Li", "B-LOC I-LOC O B-PER"),
]


class BertCrf(torch.nn.Module):
    def __init__(self, classifier):
        super().__init__()
        self.classifier = classifier
        self.crf = CRF(len(TAGS), batch_first=True, constraints=TAGS)

    def forward(self, labels, **inputs):
        """`labels` are -100 at [CLS], [SEP], padding, and all but the first piece of a word."""
        logits = self.classifier(**inputs).logits
        return -self.crf(logits, labels, labels != -100, reduction="token_mean")

    def predict(self, begins_word, **inputs):
        paths = self.crf.decode(self.classifier(**inputs).logits, begins_word)
        return [[TAGS[tag] for tag in path] for path in paths]


def encode(tokenizer, sentences):
    """Return the model's inputs, and a mask that is true at the first piece of each word."""
    inputs = tokenizer(sentences, is_split_into_words=True, padding=True, return_tensors="pt")
    begins_word = torch.zeros_like(inputs["input_ids"], dtype=torch.bool)
    for row, words in enumerate(sentences):
        for word in range(len(words)):
            begins_word[row, inputs.word_to_tokens(row, word).start] = True
    return inputs, begins_word


def tiny_bert():
    letters = string.ascii_lowercase
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{each}" for each in letters)]
    tokenizer = transformers.BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)})
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 24}
    config = transformers.BertConfig(vocab_size=len(tokenizer), num_labels=len(TAGS), **sizes)
    return tokenizer, transformers.BertForTokenClassification(config), 0.02


def pretrained(name):
    load = transformers.AutoModelForTokenClassification.from_pretrained
    return transformers.AutoTokenizer.from_pretrained(name), load(name, num_labels=len(TAGS)), 5e-5


torch.manual_seed(0)
tokenizer, classifier, rate = pretrained(sys.argv[1]) if sys.argv[1:] else tiny_bert()
sentences = [text.split() for text, _ in CORPUS]
inputs, begins_word = encode(tokenizer, sentences)
labels = torch.full(begins_word.shape, -100)
labels[begins_word] = torch.tensor([TAGS.index(tag) for _, tags in CORPUS for tag in tags.split()])

model = BertCrf(classifier).train()
optimiser = torch.optim.AdamW(model.parameters(), rate)
for _ in range(30):
    model(labels, **inputs).backward()
    optimiser.step()
    optimiser.zero_grad()

for words, tags in zip(sentences, model.eval().predict(begins_word, **inputs), strict=True):
    print(" ".join(map("/".join, zip(words, tags, strict=True))))
