"""Builds the manual's site strictly: a broken link or a page outside the navigation fails it."""

import json
import subprocess
import sys

import pytest

import seqlabel
from seqlabel import cli
from tests.snippets import ROOT


def test_the_site_builds_and_its_search_has_every_public_name_and_command(tmp_path):
    pytest.importorskip("mkdocs")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr

    index = json.loads((tmp_path / "search/search_index.json").read_bytes())
    places = [each["location"] for each in index["docs"]]
    names = {place.removeprefix("docs/reference/api/#seqlabel.") for place in places}
    assert set(seqlabel.__all__) - names == {"__version__"}
    commands = {place.split("-")[1] for place in places if "commands/#seqlabel-" in place}
    assert commands == set(cli.COMMANDS.split())
