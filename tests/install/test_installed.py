"""litloop as a user gets it: from a wheel or a git URL, in a clean environment, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import lichens, needs
from tests.support.model_server import call

PACKAGE = needs.REPOSITORY / "src" / "litloop"
# Taken now, since the package index may lie behind a proxy, and each test hides those settings.
OUTSIDE = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_"))}


def shell(*command, environment=OUTSIDE):
    ended = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def uv(*arguments):
    return shell(sys.executable, "-m", "uv", "--quiet", *arguments)


def shipped(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in files}


@pytest.fixture
def repository(tmp_path):
    """The working tree as a commit, so that a file which git ignores is missed here as it would be there."""
    git, copy = needs.program("git"), tmp_path / "repository"
    shutil.copytree(PACKAGE, copy / "src" / "litloop", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(needs.REPOSITORY / name, copy)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Release"]):
        shell(git, "-C", copy, *command)
    return copy


def test_a_wheel_and_a_git_url_install_all_that_ask_needs(tmp_path, repository, model):
    venv, constraints = tmp_path / "venv", needs.REPOSITORY / "constraints.txt"
    uv("venv", "--python", os.environ.get("LITLOOP_TEST_PYTHON", sys.executable), venv)
    try:
        uv("build", "--wheel", repository, "--out-dir", tmp_path / "dist")
    except AssertionError as error:
        if "Failed to fetch" not in str(error):
            raise
        needs.missing("a package index")
    uv("pip", "install", "--python", venv, "--constraint", constraints, *tmp_path.glob("dist/*.whl"))
    (installed,) = venv.glob("lib/*/site-packages/litloop")
    assert shipped(installed) == shipped(repository / "src" / "litloop")

    def script():
        assert "TITLE-ABS-KEY" in (yield call("load_skill", name="scopus-search"))["skill"]
        yield from lichens.honest()

    model(script)
    user = {name: value for name, value in os.environ.items() if name.startswith("LITLOOP_")}
    user |= {"HOME": str(tmp_path), "PATH": os.defpath}
    litloop, papers = venv / "bin" / "litloop", lichens.write_library(tmp_path / "papers")
    answer = shell(litloop, "ask", lichens.QUESTION, "--library", papers, "--json", environment=user)
    page = Path(json.loads(answer)["report"]).with_suffix(".html").read_text(encoding="utf-8")
    assert "rose by 12%" in page
    assert (PACKAGE / "report" / "html" / "page.css").read_text(encoding="utf-8").strip() in page

    uv("pip", "uninstall", "--python", venv, "litloop")
    uv("pip", "install", "--python", venv, "--constraint", constraints, f"git+{repository.as_uri()}")
    assert shipped(installed) == shipped(repository / "src" / "litloop")
    assert json.loads(
        shell(litloop, "ask", "Moss carpets?", "--offline", "--json", "--model", "none", environment=user)
    )["cited"]
    shell(litloop, "install", "dsh", "--bundle", tmp_path / "bundle", environment=user)
    assert (tmp_path / "bundle" / "plugin.mjs").read_bytes() == (
        installed / "hosts/dsh/plugin.mjs"
    ).read_bytes()
