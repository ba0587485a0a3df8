from eventdb.tagging.stages.versions import compute_stage_version


def test_version_does_not_depend_on_line_endings(tmp_path):
    (tmp_path / "unix.toml").write_bytes(b"a = 1\n")
    (tmp_path / "windows.toml").write_bytes(b"a = 1\r\n")
    assert compute_stage_version(1, tmp_path / "unix.toml") == compute_stage_version(1, tmp_path / "windows.toml")
