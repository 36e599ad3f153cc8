"""What the package writes itself is whole or as it was."""

import resource
from pathlib import Path

import pytest

from warpsim._files import check_writable, write_whole
from warpsim._trial import _lasting_folder


def with_no_room(function, *arguments):
    """No file may grow meanwhile. Python ignores the signal for that."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        return function(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_failure_names_the_file_and_leaves_it_as_it_was(tmp_path):
    file = tmp_path / "only" / "kept"
    write_whole(file, b"old")
    for call in [(write_whole, file, b"new"), (check_writable, file)]:
        with pytest.raises(OSError, match=r"File too large: .*/kept"):
            with_no_room(*call)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


def test_a_link_a_mode_and_a_device_are_kept(tmp_path):
    file, link = tmp_path / "marks", tmp_path / "link"
    file.touch(mode=0o600)
    link.symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )
    with pytest.raises(OSError, match="No space left on device: '/dev/full'"):
        write_whole(Path("/dev/full"), b"new")


def test_a_launch_does_without_a_cache_that_is_full(tmp_path):
    assert _lasting_folder(tmp_path) != tmp_path
    assert with_no_room(_lasting_folder, tmp_path) == tmp_path
