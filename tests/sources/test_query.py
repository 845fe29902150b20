import pytest
from hypothesis import given
from hypothesis import strategies as st

from litloop.sources.dialects import Dialect, as_words
from litloop.sources.query import And, Not, Or, Phrase, Words, parse
from litloop.sources.results import SourceError


def words(text, field="any"):
    return Words(tuple(text.split()), field)


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("Does (low) C++ help, or not?", words("Does low C++ help or not")),
        ('a 5" disk', words("a 5 disk")),
        ("heart attack OR stroke", Or((words("heart attack"), words("stroke")))),
        ("a AND b OR c", Or((And((words("a"), words("b"))), words("c")))),
        ("“gut flora” NOT mice", And((Phrase("gut flora"), Not(words("mice"))))),
        ("a AND NOT (b OR c)", And((words("a"), Not(Or((words("b"), words("c"))))))),
        ("author:Born sleep", And((words("Born", "author"), words("sleep")))),
        ('TITLE(a OR "b c")', Or((words("a", "title"), Phrase("b c", "title")))),
        ("（地衣 OR 苔藓）AND 生长", And((Or((words("地衣"), words("苔藓"))), words("生长")))),
        (") a OR ( AND", words("a")),
        ("(" * 5000 + "a OR b", Or((words("a"), words("b")))),
        ("?!", None),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_parsing(text, root):
    assert parse(text).root == root


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("a year:2015-2020", (2015, 2020)),
        ("a year:2020", (2020, 2020)),
        ("a year:2015-", (2015, None)),
        ("a year:..2020", (None, 2020)),
        ("a AND PUBYEAR > 2019 AND PUBYEAR < 2023", (2020, 2022)),
        ("a year>=2019", (2019, None)),
        ("the year 2000 problem", (None, None)),
    ],
)
def test_years(text, years):
    assert (parse(text).from_year, parse(text).to_year) == years


QUERY = '"gut flora" (anxiety OR low mood) NOT title:mice NOT rats year:2015-2020'


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("source", "sent"),
    [
        (
            "scopus",
            '(TITLE-ABS-KEY("gut flora") AND (TITLE-ABS-KEY(anxiety) OR (TITLE-ABS-KEY(low) AND '
            "TITLE-ABS-KEY(mood)))) AND NOT (TITLE(mice) OR TITLE-ABS-KEY(rats))",
        ),
        ("openalex", '("gut flora" AND (anxiety OR (low mood))) NOT (mice OR rats)'),
        (
            "arxiv",
            '((all:"gut flora" AND (all:anxiety OR (all:low AND all:mood))) ANDNOT (ti:mice OR all:rats)) '
            "AND submittedDate:[201501010000 TO 202012312359]",
        ),
        (
            "europepmc",
            '(("gut flora" AND (anxiety OR (low AND mood))) NOT (TITLE:mice OR rats)) '
            "AND FIRST_PDATE:[2015-01-01 TO 2020-12-31]",
        ),
        (
            "pubmed",
            '("gut flora"[tiab] AND (anxiety[tiab] OR (low[tiab] AND mood[tiab]))) '
            "NOT (mice[ti] OR rats[tiab])",
        ),
        ("crossref", "gut flora anxiety low mood"),
        ("semanticscholar", "gut flora anxiety low mood"),
    ],
)
async def test_one_query_in_each_services_syntax(services, source, sent):
    outcome = (await services[source].search(parse(QUERY), 5)).outcome
    assert (outcome.status, outcome.sent) == ("empty", sent)
    assert bool(outcome.detail) == (source in ("openalex", "crossref", "semanticscholar"))


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("text", "params"),
    [
        ("What does vitamin A do in the WHO trial?", {"search": "vitamin A WHO trial"}),
        ('"a b" OR c', {"search.title_abstract_keywords": '"a b" OR c'}),
        ('title:"a b"', {"search.title": '"a b"'}),
        ("anxi* mood", {"search.exact": "anxi* mood"}),
        ('author:"Born, J" sleep', {"filter": "raw_author_name.search:Born J", "search": "sleep"}),
        ("author:Born", {"filter": "raw_author_name.search:Born"}),
    ],
)
async def test_openalex_gets_the_nearest_scope(world, services, text, params):
    await services.openalex.search(parse(text), 5)
    assert params.items() <= world.requests[0].params.items()


PLAIN = Dialect({"any": "F({})"})


@pytest.mark.parametrize(
    ("text", "sent", "gap"),
    [
        ("a1 OR NOT b1", "F(a1)", "absence"),
        ("anxi*", "F(anxi)", "wildcard"),
        ("author:Born", "F(Born)", "author"),
        ('"x) OR ALL(y"', 'F("x OR ALL y")', ""),
        ("doi:1|2 {x}", 'F("doi 1 2") AND F(x)', ""),
        ("or", 'F("or")', ""),
    ],
)
def test_a_dialect_names_its_gaps_and_keeps_text_as_text(text, sent, gap):
    written = PLAIN.write(parse(text))
    assert written.text == sent
    assert gap in "".join(written.gaps) and bool(gap) == bool(written.gaps)


PIECES = ["AND", "OR", "NOT", "(", ")", '"', "title:", "year:2020", "*", "x", " ", " ", "\\", "地", "TITLE("]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_a_query_with_a_balanced_translation(text):
    query = parse(text)
    try:
        sent = PLAIN.write(query).text
        as_words(query)
    except SourceError as error:
        assert error.status == "rejected"
    else:
        assert sent.count("(") == sent.count(")") and sent.count('"') % 2 == 0
