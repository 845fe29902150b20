import ddgs
import pytest
from ddgs.exceptions import DDGSException

from litloop.errors import InputError, UnavailableError
from litloop.library.discovery import Discovery
from litloop.project.project import Project
from litloop.project.settings import load_settings
from tests.support import pdfs

pytestmark = pytest.mark.anyio

TEXT = "地衣在花岗岩上生长得很慢，每年只有几毫米。" * 15
ARTICLE = (
    f"<html><title>地衣</title><script>track()</script><body><article><p>{TEXT}</p></article></body></html>"
)


@pytest.fixture
def web(world, root):
    async def call(method, *arguments, **settings):
        with Project(root, load_settings(**settings)) as project:
            async with Discovery(project) as discovery:
                return await getattr(discovery, method)(*arguments)

    return call


async def test_searches_and_pages_are_logged_and_never_become_works(world, web, project):
    url = world.serve("/lichen", ARTICLE.encode("gb18030"), "text/html; charset=gb18030")
    world["searxng"].pages = [("<b>Lichen</b>", url, "Slow &amp; steady"), ("Bad", "javascript:alert(1)", "")]
    (result,) = (await web("web_search", "lichen")).results
    assert (result.title, result.snippet) == ("Lichen", "Slow & steady")
    page = await web("read_page", result.url)
    assert (page.title, page.text) == ("地衣", TEXT)
    assert [(search.kind, search.urls) for search in project.ledger.searches.of()] == [
        ("web", [url]),
        ("page", [url]),
    ]
    assert not project.ledger.works.all()


async def test_a_pdf_can_be_read_as_a_page(world, web):
    page = await web("read_page", world.serve("/a.pdf", pdfs.paper("Moss on rock", "It grows slowly. " * 30)))
    assert page.title == "Moss on rock" and "grows slowly" in page.text


@pytest.mark.parametrize(
    ("served", "error", "cause"),
    [
        (("", "text/html", 404), InputError, "404"),
        (("", "text/html", 403), InputError, "robots"),
        (("", "text/html", 503), UnavailableError, "503"),
        ((b"\x89PNG", "image/png"), InputError, "image/png"),
        (("<html><script>app()</script><![x",), InputError, "no text"),
    ],
)
async def test_an_unreadable_page_is_explained_and_logged(world, web, project, served, error, cause):
    with pytest.raises(error, match=cause):
        await web("read_page", world.serve("/page", *served))
    assert not project.ledger.searches.of()[0].ran


@pytest.mark.parametrize(
    ("reply", "status", "hint"),
    [
        ((403,), "not_entitled", "search.formats"),
        ((200, {"results": [], "unresponsive_engines": [["bing", "timeout"]]}), "unreachable", "engines"),
        ((200, {"results": []}), "empty", ""),
    ],
)
async def test_searxng_outcomes(world, web, reply, status, hint):
    world["searxng"].fail(*reply)
    outcome = (await web("web_search", "lichen")).outcome
    assert outcome.status == status and hint in outcome.detail


async def test_tavily_needs_a_key_and_credit(world, web):
    settings = {"web_search": "tavily", "tavily_url": f"{world.url}/site"}
    assert (await web("web_search", "lichen", **settings)).outcome.status == "not_entitled"
    world.serve("/search", {"detail": {"error": "Plan limit"}}, status=432)
    assert (
        await web("web_search", "lichen", **settings, tavily_api_key="tvly-1")
    ).outcome.status == "out_of_budget"
    (asked,) = world.requests
    assert asked.headers["Authorization"] == "Bearer tvly-1" and b'"lichen"' in asked.body


async def test_ddgs_failing_is_not_no_results(web, monkeypatch):
    class Fake:
        def __init__(self, timeout):
            pass

        def text(self, query, max_results):
            if query != "lichen":
                raise DDGSException("No results found.")
            return [{"title": "Lichen", "href": "https://site.example/", "body": "Slow"}]

    monkeypatch.setattr(ddgs, "DDGS", Fake)
    assert (await web("web_search", "lichen", web_search="ddgs")).results[0].url == "https://site.example/"
    assert (await web("web_search", "basalt", web_search="ddgs")).outcome.status == "unreachable"


async def test_web_search_can_be_switched_off(web):
    with pytest.raises(InputError, match="switched off"):
        await web("web_search", "lichen", web_search="none")


def test_the_web_is_searched_from_the_command_line(cli, world):
    world["searxng"].pages = [("Lichens", "https://lichens.example/", "Slow growers.")]
    (result,) = cli("search", "lichen", "--web", "--json").json
    assert result["pages"] == [
        {"title": "Lichens", "url": "https://lichens.example/", "snippet": "Slow growers."}
    ]
    assert cli("search", "lichen", "--web", "--source", "arxiv").code == 2
    world["searxng"].fail(503)
    assert cli("search", "moss", "--web").code == 3
