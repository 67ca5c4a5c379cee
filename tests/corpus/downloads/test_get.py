import json
import lzma
import sys
import time

import pytest

from seqlabel import InputError, OptionError, OutputError
from seqlabel.corpus.downloads import fetch, folder
from seqlabel.corpus.downloads.catalogue import CATALOGUE
from seqlabel.corpus.downloads.entries import Address, Checksum
from tests.corpus.downloads.corpus import TEST, TRAIN, entry, file, zipped

MEMBERS = {"top/training/a.utf8": TRAIN, "top/gold/a.utf8": TEST, "top/README": b"Hello"}
ARCHIVE = zipped(MEMBERS)


@pytest.fixture(autouse=True)
def toy_corpus(server, data, monkeypatch):
    """It is in an archive, and failing that in files of its own."""

    def addresses(path):
        return Address(f"{server.url}/all.zip", path), Address(f"{server.url}/{path}")

    files = {
        "train": file("train.txt", TRAIN, *addresses("training/a.utf8")),
        "test": file("test.txt", TEST, *addresses("gold/a.utf8")),
    }
    monkeypatch.setitem(CATALOGUE, "toy", entry(files))
    server.answers["/all.zip"] = ARCHIVE


def files_in(root):
    return {path.name: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def cut_off(handler):
    handler.begin({"Content-Length": len(ARCHIVE)})
    handler.wfile.write(ARCHIVE[:100])


def cut_off_in_a_chunk(handler):
    handler.begin({"Transfer-Encoding": "chunked"})
    handler.wfile.write(b"fff\r\n" + ARCHIVE[:100])


def of_no_stated_size(handler):
    handler.begin({})
    handler.wfile.write(bytes(20_000))


def test_get_shows_the_terms_and_keeps_only_the_files(command, server, data):
    out, err = command("data", "get", "toy")
    assert out.splitlines() == [str(data / "toy/train.txt"), str(data / "toy/test.txt")]
    assert err.index("terms: Tests only. Tell no one.") < err.index("downloading")
    assert files_in(data) == {"train.txt": TRAIN, "test.txt": TEST}
    assert command("data", "get", "toy").out == out
    assert server.asked == ["/all.zip"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "404 Client Error"),
        (cut_off, "IncompleteRead.100 bytes read"),
        (cut_off_in_a_chunk, "Connection broken"),
        (lambda handler: None, "cannot be read .*closed connection"),
        (ARCHIVE[:-30], "the archive is damaged"),
        (ARCHIVE[:80] + bytes(20) + ARCHIVE[100:], "the archive is damaged"),
        (b"<html>Please sign in</html>", "the archive is damaged"),
        (zipped({"pretraining/a.utf8": TRAIN}), "has no training/a.utf8"),
        (zipped({"training/a.utf8": TRAIN + b"."}), "sha256 is [0-9a-f]{64}; expected"),
        (zipped(MEMBERS | {"../../escaped": b""}), "leaves its folder"),
        (zipped({"../training/a.utf8": TRAIN}), "leaves its folder"),
        (zipped(MEMBERS | {"top\\..\\..\\escaped": b""}), "leaves its folder"),
        (zipped(MEMBERS | {"/escaped": b""}), "leaves its folder"),
        (zipped(MEMBERS | {"C:escaped": b""}), "leaves its folder"),
        (zipped({"training/a.utf8": bytes(20_000)}), "over 10,000 bytes"),
        (of_no_stated_size, "over 10,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_leaves_nothing(command, server, tmp_path, monkeypatch, answer, message):
    monkeypatch.setattr(fetch, "MAX_SIZE", 10_000)
    server.answers["/all.zip"] = answer
    with pytest.raises(InputError, match=f"cannot get train.txt. .*all.zip: .*{message}"):
        command("data", "get", "toy")
    assert files_in(tmp_path) == {}


def test_a_silent_server_is_given_up(command, server, monkeypatch):
    monkeypatch.setattr(fetch, "TIMEOUT", 0.05)
    server.answers["/all.zip"] = lambda handler: time.sleep(0.3)
    with pytest.raises(InputError, match=r"all\.zip: .*timed out"):
        command("data", "get", "toy")


def test_the_next_source_serves_and_a_second_run_gets_the_rest(command, server, data, capsys):
    server.answers = {"/all.zip": cut_off, "/training/a.utf8": TRAIN}
    with pytest.raises(InputError, match=r"cannot get test\.txt"):
        command("data", "get", "toy")
    assert "all.zip: it cannot be read" in capsys.readouterr().err
    assert server.asked == ["/all.zip", "/training/a.utf8", "/gold/a.utf8"]
    assert files_in(data) == {"train.txt": TRAIN}

    server.answers = {"/all.zip": lambda h: h.begin({"Location": "/new"}, 302), "/new": ARCHIVE}
    command("data", "get", "toy")
    assert files_in(data) == {"train.txt": TRAIN, "test.txt": TEST}


def test_a_compressed_copy_counts_and_a_changed_one_is_left_alone(command, server, data):
    (data / "toy").mkdir(parents=True)
    (data / "toy/train.txt.xz").write_bytes(lzma.compress(TRAIN))
    (data / "toy/test.txt").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"test\.txt: its sha256 is .* Move it away"):
        command("data", "get", "toy")
    assert (server.asked, (data / "toy/test.txt").read_bytes()) == ([], b"mine")


def test_a_corpus_brings_the_one_that_it_needs(command, data, monkeypatch):
    files = {"test": CATALOGUE["toy"].files["test"]}
    monkeypatch.setitem(CATALOGUE, "roles", entry(files, "roles", needs="toy"))
    paths = command("data", "get", "roles", "toy").out.splitlines()
    assert paths == [str(data / p) for p in ("toy/train.txt", "toy/test.txt", "roles/test.txt")]


def test_a_mirror_may_be_a_folder(command, server, data, tmp_path):
    (host := tmp_path / "mirror" / server.url.removeprefix("http://")).mkdir(parents=True)
    (host / "all.zip").write_bytes(ARCHIVE)
    command("data", "get", "toy", "--mirror", host.parent.as_uri())
    assert (server.asked, files_in(data)["test.txt"]) == ([], TEST)


def test_mistakes_are_found_before_any_download(command, server, data):
    with pytest.raises(OptionError, match="Did you mean 'toy'"):
        command("data", "get", "toy", "toyy")
    with pytest.raises(OptionError, match="starts with http://"):
        command("data", "get", "toy", "--mirror", "folder")
    data.write_text("a file")
    with pytest.raises(OutputError, match="Set SEQLABEL_DATA"):
        command("data", "get", "toy")
    assert server.asked == []


def test_list_says_what_is_here(command, server, data):
    def here():
        rows = command("data", "list").out.splitlines()
        return next(row for row in rows if row.startswith("toy")).partition("Tests only")[2].strip()

    assert (here(), server.asked, data.exists()) == ("-", [], False)
    assert f"from: {server.url}/all.zip, gold/a.utf8" in command("data", "list", "toy").out
    command("data", "get", "toy")
    assert here() == "train test"
    (facts,) = json.loads(command("data", "list", "toy", "--json").out)
    assert facts["files"]["test"]["path"] == str(data / "toy/test.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep caches elsewhere")
def test_the_default_folder_is_the_users_cache(monkeypatch, tmp_path):
    for name, value in {"SEQLABEL_DATA": "", "XDG_CACHE_HOME": "", "HOME": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    assert folder.root() == tmp_path / ".cache/seqlabel"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert folder.root() == tmp_path / "seqlabel"


def test_a_git_blob_id_is_what_git_gives():
    assert Checksum("git blob id", "").of(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"
