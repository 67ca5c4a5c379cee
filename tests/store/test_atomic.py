import os

import pytest

from seqlabel import OutputError
from seqlabel.store.atomic import check_writable, replacing


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), OutputError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(write, fault, raised):
    def fail():
        with replacing(path) as stream:
            stream.write(b"new")
            raise fault

    path = write("old")
    with pytest.raises(raised):
        fail()
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == {path: b"old"}


def test_a_link_and_the_permissions_stay(write, tmp_path):
    path, link = write("old"), tmp_path / "link"
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


def test_a_pipe_is_written_to_as_it_is():
    reading, writing = os.pipe()
    check_writable(path := f"/dev/fd/{writing}")
    with replacing(path) as stream:
        stream.write(b"new")
    os.close(writing)
    with open(reading, "rb") as stream:
        assert stream.read() == b"new"


def test_a_bad_place_is_named(tmp_path):
    with pytest.raises(OutputError, match="folder does not exist"):
        check_writable(tmp_path / "absent" / "model")
    with pytest.raises(OutputError, match="it is a folder"):
        check_writable(tmp_path)
