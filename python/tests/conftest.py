import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Case files land there. The source front end compiles quickest."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WARPCHECK_FRONTEND", "source")
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
