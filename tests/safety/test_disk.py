import pytest

from specbound.disk import private_folder, replacing


def test_a_file_is_replaced_whole_or_not_at_all_and_keeps_its_rights(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    path.chmod(0o600)

    with pytest.raises(KeyboardInterrupt), replacing(path) as staged:
        staged.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"

    with replacing(path) as staged:
        staged.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == ("new", 0o600, [path])


@pytest.mark.parametrize("kind", ["data", "cache"])
@pytest.mark.parametrize("left_open", [False, True])
def test_our_own_folders_are_private(kind, left_open, tmp_path, monkeypatch):
    monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path))
    if left_open:
        (tmp_path / "specbound").mkdir(mode=0o755)

    assert private_folder(kind, "a", "b").is_dir()
    assert (tmp_path / "specbound").stat().st_mode & 0o777 == 0o700
