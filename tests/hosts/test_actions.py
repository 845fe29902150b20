"""Which files a host's tool call would change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.hosts.actions import action_of
from litloop.workflows.conversations.seats import guard_projects

WRITES = [
    "echo {} > research/loops/a.json",
    "echo {}>>'research/study.json'",
    "cd research && cat x 2>/dev/null >| study.json",
    "ls\nrm research/loops/*.json",
    "rm -rf research",
    "rm -r knowledge/",
    "rm research/s*.json",
    "mv research/study.json /tmp/x",
    "cp /tmp/study.json research",
    "jq . x | tee -a knowledge/literature/references.bib",
    "sed -i.bak s/running/closed/ research/loops/a.json",
    "FOO=1 sudo /bin/touch ./research/../research/study.json",
    "bash -lc 'echo 1 > research/study.json'",
    "cat > research/loops/a.json <<'EOF'\nit's {}\nEOF",
    "cat <<EOF > research/study.json\n{}\nEOF\necho done",
    "python3 -c \"open('research/study.json', 'w').write('')\"",
    "python - <<EOF\nfrom pathlib import Path\nPath('research/study.json').write_text('')\nEOF",
    "sqlite3 research/ledger.sqlite 'DELETE FROM documents'",
    "dd if=/dev/zero of=research/ledger.sqlite",
    "find research/loops -name '*.json' -delete",
    "litloop status --json > research/study.json",
    "git rm research/study.json",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: research/study.json\n*** End Patch\nEOF",
    "Set-Content research/study.json x",
]
HARMLESS = [
    "cat research/loops/a.json 2>&1 | head",
    "grep -r 'rm' research/loops > found.txt",
    "cp research/study.json /tmp/backup.json",
    "mv notes.md research/",
    "sed -n 1p research/study.json",
    "jq . < research/study.json",
    "sqlite3 research/ledger.sqlite 'SELECT * FROM works'",
    "python -c \"print(open('research/study.json').read())\"",
    "python -c \"d = open('research/study.json').read(); open('copy.json', 'w').write(d)\"",
    "litloop loop note a 'never echo > research/loops/a.json'",
    "litloop add knowledge/literature/references.bib",
    "cat > notes.md <<EOF\nrm research/study.json\nEOF",
    "# rm research/study.json\nls",
    "git add research/loops research/study.json && git commit -m 'rm research/study.json'",
    "git rm --cached research/ledger.sqlite",
    "find research -name '*.tmp' -delete",
    "rm -r knowledge/reports",
    "echo x > research/runs/r/materials/a.md",
    "echo it's unbalanced",
]


@pytest.fixture
def denied(cli, root):
    cli("study-init", "Lichens")
    (root / "knowledge/literature").mkdir(parents=True, exist_ok=True)
    (root / "knowledge/literature/references.bib").touch()
    return lambda tool, **arguments: bool(guard_projects(action_of(tool, arguments, root)))


def test_evident_shell_writes_to_state_are_denied_and_nothing_else(denied):
    assert [command for command in WRITES + HARMLESS if denied("Bash", command=command)] == WRITES


def test_each_hosts_file_tools(denied):
    assert denied("apply_patch", command="*** Update File: notes.md\n*** Move to: research/study.json\n")
    assert denied("NotebookEdit", notebook_path="research/runs/r/report.md")
    assert denied("str_replace_editor", command="create", path="research/study.json")
    assert denied("shell", command=["bash", "-c", "rm study.json"], workdir="research")
    assert not denied("str_replace_editor", command="view", path="research/study.json")
    assert not denied("Write", file_path="notes.md", content="*** Delete File: research/study.json")


PIECES = [*"<>|&;()'\"\\\n *[~\0", "<<", "EOF", "rm", "cd", "cp", "find", "-delete", "bash", "-c", "a" * 300]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["", " "]))
def test_any_command_is_read_without_an_error(root, pieces, glue):
    action = action_of("Bash", {"command": glue.join(pieces)}, root)
    assert all(path.is_absolute() for path in action.paths)
    assert guard_projects(action) is None
