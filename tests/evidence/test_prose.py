"""Where sentences end, and which citations belong to them."""

import pytest

from litloop.evidence.citations import cite, cited_keys
from litloop.evidence.prose import read_statements


@pytest.mark.parametrize(
    "sentences",
    [
        ["E. coli grew 2.5-fold (Fig. 2) vs. controls [@a].", "Reed et al. disagree [@b]."],
        ["It grew in the U.S. and Canada [@a].", "mRNA fell [@b]."],
        ["It grew. [@a]", "It fell [@b, pp. 3-4]."],
        ["It grew.", "[@b] found that it fell."],
        ['They wrote "It grew. It fell." [@a]', "Nobody agrees."],
        ["It needs vitamin D.", "The dose is unknown [@a]."],
        ["它增长了[@a]。", "作者说“增长了。下降了。”[@b]。", "原因不明！"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = " ".join(sentences)
    assert [text[statement.start : statement.end] for statement in read_statements(text)] == sentences


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Slow [see @a, p. 3; -@b:2020, chap. 1].", ["a", "b:2020"]),
        ("As @a says, and @b.", ["a", "b"]),
        (r"Slow \parencite[see][3]{a,b} \textcite{c} \nocite{d}.", ["a", "b", "c"]),
        ("很慢【@a；@王2020】。", ["a", "王2020"]),
        ("- one [@a]\n  - two\n    [@b]", ["a", "b"]),
        (f"Slow [{cite('odd key(1)')}].", ["odd key(1)"]),
        (r"Mail a@b.org, see https://x.org/@c, `@d`, \@e, P@10 <!-- [@f] -->", []),
        ("An unclosed <!-- hides nothing [@a] <!-- [@b] -->", ["a"]),
        ("---\nauthor: '@a'\n---\n\n```python\n@cache\n```", []),
    ],
)
def test_citations(text, keys):
    assert cited_keys(text) == keys


def test_a_row_is_read_with_its_header_and_takes_a_columns_citation():
    _, row = read_statements("| Site | Cover [@a] | Age [@b] |\n|--|--|--|\n| North | 41% | – |")
    assert (row.claim, row.citekeys, row.line) == ("Site: North; Cover: 41%", ["a"], 3)
