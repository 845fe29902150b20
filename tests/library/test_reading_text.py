import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.errors import InputError
from litloop.library.papers import read_paper

ENTRY = "Marsh, J. (2010). Moss on slate. Journal of Bryology 12, 33-41."


@pytest.fixture
def read(tmp_path):
    def run(content, name="field notes.md", saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(content.encode(saved_as))
        return read_paper(tmp_path / name, **options)

    return run


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("a.md", "---\ntitle: 'Lichen growth'\n---\n# Other\nText.", "Lichen growth"),
        ("a.md", "---\ntitle: Lichens: a review\n---\nText.", "Lichens: a review"),
        ("a.md", "# Lichen *growth*\nText.", "Lichen growth"),
        ("a.md", "Lichen growth\n===\nText.", "Lichen growth"),
        ("a.md", "```\n# a comment.\n```\n## Lichen growth\nText.", "Lichen growth"),
        ("shore.md", "# Introduction\nText.", "shore"),
        ("a.txt", "\nTitle: Lichen growth\n\nText.", "Lichen growth"),
        ("a.TXT", "大熊猫乳汁的变化\n正文。", "大熊猫乳汁的变化"),
        ("shore.txt", "We measured the thalli on the\nnorth face.", "shore"),
    ],
)
def test_the_title(read, name, content, title):
    assert read(content, name).work.title == title


def test_front_matter_fills_the_record_and_is_not_text(read):
    found = read("---\nauthor: [Ann Reed, {name: Bo Li}]\ndate: 2020-05-01\ndoi: 10.1234/A1\n---\nIt grew.")
    assert [author.family for author in found.work.authors] == ["Reed", "Li"]
    assert (found.work.year, found.work.doi) == (2020, "10.1234/a1")
    assert (found.text.pages, found.text.paged) == (("It grew.",), False)


def test_markdown_is_read_as_it_is_shown(read):
    found = read(
        "It **grew** [fast](http://a.org), 2*3*4 mm.\n\n<!-- hidden -->\n\n| a | b |\n|-|-|\n| 1 | 2 |"
    )
    assert found.text.pages[0].split("\n\n") == ["It grew fast, 2 3 4 mm.", "a | b", "1 | 2"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"# T\nIt grew.\n## References\n### Books\n- {ENTRY}\n## Plots\nThey were wide."),
        ("a.md", f"# T\nIt grew.\n\n**References**\n\n{ENTRY}\n\n## Plots\nThey were wide."),
        ("a.txt", f"T\nIt grew.\n\nREFERENCES\n\n{ENTRY}\n\nAppendix\nThey were wide."),
    ],
)
def test_the_reference_section_is_not_evidence(read, name, content):
    found = read(content, name)
    assert found.references == ENTRY
    assert "Moss" not in found.text.pages[0]
    assert found.text.pages[0].endswith("They were wide.")


def test_a_file_saved_on_windows_reads_the_same(read):
    content = "---\ntitle: 地衣\n---\nIt grew\nfast.\n"
    clean = read(content)
    assert read(content.replace("\n", "\r\n"), saved_as="utf-8-sig") == clean
    assert read(content, saved_as="gb18030", encoding="gb18030") == clean


@pytest.mark.parametrize(
    ("content", "saved_as", "cause"),
    [
        ("地衣", "gb18030", "--encoding"),
        ("Text", "utf-16-le", "--encoding"),
        (" \n", "utf-8", "no text"),
        ("<!-- litloop report v1 -->\n# Findings\nIt grew.", "utf-8-sig", "never evidence"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_cause(read, content, saved_as, cause):
    with pytest.raises(InputError, match=cause):
        read(content, saved_as=saved_as)


PIECES = [
    "---\n",
    "title: ",
    "author: ",
    "[",
    "{",
    "# ",
    "References\n",
    ENTRY,
    "\n",
    "|",
    "1. ",
    '"\\ud800"',
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25), st.sampled_from(["a.md", "a.txt"])
)
def test_any_text_is_read_or_refused(read, pieces, name):
    try:
        assert read("".join(pieces), name).work.model_dump_json()
    except InputError as error:
        assert name in str(error)
