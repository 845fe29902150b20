"""The manual stays true: its commands parse, its examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from docs.write_reference import PAGE, reference
from litloop.cli.catalogue import COMMANDS
from litloop.cli.dispatch import build_app
from tests.support.needs import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("README*.md"), *REPOSITORY.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(block):
    """Each litloop command, with the exit code that its comment names."""
    for line in block.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        while words and re.fullmatch(r"[A-Z_]+=.*", words[0]):
            words.pop(0)
        if words[:1] == ["litloop"] and words[1:]:
            end = next((n for n, word in enumerate(words) if word in ("|", ">", "<", "&&")), len(words))
            stated = re.search(r"#.*exits? (?:with )?(\d)", line)
            yield words[1:end], int(stated[1]) if stated else 0


def cases(language, holding=""):
    found = [(page, block) for page in PAGES for block in blocks(page, language) if holding in block]
    return [pytest.param(block, id=f"{page.name}-{n}") for n, (page, block) in enumerate(found)]


@pytest.fixture
def examples(root, monkeypatch):
    shutil.copytree(REPOSITORY / "examples", root / "examples")
    monkeypatch.setenv("LITLOOP_OFFLINE", "1")


@pytest.mark.parametrize("block", cases("sh", "litloop "))
def test_every_command_parses(block):
    for words, _ in commands(block):
        assert words[0] in (*COMMANDS, "--help", "--version")
        if words[0] in COMMANDS:
            build_app(words[0]).parse_args(words, exit_on_error=False, print_error=False)


@pytest.mark.parametrize("block", cases("sh", " examples/"))
def test_commands_on_the_examples_run(block, examples, cli):
    for words, code in commands(block):
        outcome = cli(*words)
        assert outcome.code == code, outcome.err


@pytest.mark.parametrize("block", cases("python", "import litloop"))
def test_python_examples_run(block, examples, capsys):
    exec(block, {})
    assert "complete 0 faults" in capsys.readouterr().out


def test_the_example_draft_has_its_three_faults(examples, cli):
    found = cli("check", "examples/draft.md", "--bib", "examples/library/panda-milk.bib", "--deep", "--json")
    problems = [(sentence["quote"], sentence["problems"]) for sentence in found.json["sentences"]]
    assert [quote for quote, _ in problems] == [None, "found", "missing", None]
    assert "number_mismatch" in problems[0][1]
    assert "unknown_citekey" in problems[3][1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in REPOSITORY.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `make reference`"
