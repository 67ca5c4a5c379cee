"""No output takes the place of a file that the user still needs."""

import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from seqlabel import SeqlabelError
from seqlabel.cli import application
from tests.cli.running import COMMAND
from tests.frozen import FROZEN

FILES = {
    "words": "words-1.safetensors",
    "classifier": "texts/classification-1.safetensors",
    "recipe": "words.toml",
    "text": "words.txt",
    "list": "words.txt",
}
TRAIN = "train recipe --train text"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("words text --model words -o words", "also an input"),
        ("words text --user-words list -o list", "also an input"),
        ("sentences text --abbreviations list -o list", "also an input"),
        ("tag text --model words -o words", "also an input"),
        *[
            (f"{name} text --model classifier -o {output}", "also an input")
            for name in ("classify", "encode", "rank", "translate")
            for output in ("text", "classifier")
        ],
        (f"{TRAIN} -o recipe", "also an input"),
        (f"{TRAIN} -o new --init words --curve words", "also an input"),
        (f'{TRAIN} -o list --set embedders.lexicon.sources=["list"]', "also an input"),
        (f"{TRAIN} -o words --set segmenter=words --set embedders.word={{}}", "also an input"),
        ("pretrain cbow --unit word --train text --set segmenter=words -o words", "also an input"),
        ("pretrain cbow --unit radical --train text --set source=list -o list", "also an input"),
        ("distill recipe --teacher words --raw text --labelled list -o new", "no teacher wrote it"),
        (f"{TRAIN} -o -", "standard output"),
        ("words text -o new.gz", "packed"),
        ("words text -o new/", "folder"),
    ],
)
def test_a_command_refuses_it_and_changes_nothing(tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    for name, source in FILES.items():
        shutil.copy(FROZEN / source, name)
    with pytest.raises(SeqlabelError, match=message):
        CliRunner().invoke(application(), command.split(), catch_exceptions=False)
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {
        name: (FROZEN / source).read_bytes() for name, source in FILES.items()
    }


@pytest.mark.parametrize(
    "command",
    [
        "sentences text -o sentences",
        "train words-crf --train text --set training.epochs=1 -o words-crf",
    ],
)
def test_an_output_may_have_the_name_of_something_bundled(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FROZEN / "words.txt", "text")
    (output := tmp_path / command.split()[-1]).touch()
    CliRunner().invoke(application(), command.split(), catch_exceptions=False)
    assert output.stat().st_size > 0


def test_standard_output_by_its_name_is_added_to_and_input_may_be_closed(write):
    log, text = write("earlier\n", "log"), write("我们在北京\n")
    command = ["sh", "-c", f'"$@" <&- >> {log}', "sh", *COMMAND, "words", text, "-o", "/dev/stdout"]
    subprocess.run(command, check=True)
    assert log.read_text(encoding="utf-8") == "earlier\n我们 在 北京\n"
