import gzip

import pytest

from spacy_sdp.files.streams import atomic_output


@pytest.mark.parametrize("existing", [{}, {"out.txt": "old"}])
def test_a_failure_leaves_the_folder_as_it_was(tmp_path, existing):
    for name, text in existing.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(KeyboardInterrupt), atomic_output(tmp_path / "out.txt") as output:
        output.write("new")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == existing


def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_output(link) as output:
        output.write("new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_gzip_in_a_new_folder(tmp_path):
    path = tmp_path / "new" / "out.txt.gz"
    with atomic_output(path) as output:
        output.write("猫\n")
    assert gzip.decompress(path.read_bytes()).decode() == "猫\n"
