"""`litloop check` on bibliographies: against trusted records, the ledger and the services."""

import pytest

from litloop.library.formats import read_records
from litloop.project.ledger.works import Origin
from litloop.works.record import Author, Notice, Work
from tests.support.services import World, samples

FIELDS = {
    "author": "Reed, Ann B. and van der Berg, Jean-Paul and Núñez, María",
    "title": "Lichen growth on coastal granite for five years",
    "journal": "Journal of Rock Ecology",
    "year": "2020",
    "doi": "10.5555/rock.1",
}
PAPER = Work(
    title=FIELDS["title"],
    authors=(
        Author(family="Reed", given="Ann B."),
        Author(family="van der Berg", given="Jean-Paul"),
        Author(family="Núñez", given="María"),
    ),
    venue=FIELDS["journal"],
    kind="article-journal",
    year=2020,
    doi=FIELDS["doi"],
)
INVENTED = {"title": "Quantum moss on the far side of the moon", "author": "Stone, Bo", "doi": None}


def bibtex(key="reed", kind="article", **changes):
    fields = "".join(f"  {name} = {{{value}}},\n" for name, value in (FIELDS | changes).items() if value)
    return f"@{kind}{{{key},\n{fields}}}\n"


@pytest.fixture
def check(cli, root):
    """The exit code, status and problems of one entry."""

    def run(*flags, **changes):
        (root / "refs.bib").write_text(bibtex(**changes), encoding="utf-8")
        outcome = cli("check", "refs.bib", "--json", *flags)
        (entry,) = outcome.json["references"]
        return outcome.code, entry["status"], entry["problems"]

    return run


@pytest.fixture
def trusted(root):
    def write(text=None, **changes):
        (root / "trusted.bib").write_text(text or bibtex("own", **changes), encoding="utf-8")
        return "--against", "trusted.bib", "--offline"

    return write


@pytest.fixture
def world(monkeypatch):
    with World().installed(monkeypatch) as world:
        yield world


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"author": "A. B. Reed and J.-P. van der Berg and M. Nunez"},
        {"author": r"Reed, A. and Van Der Berg, J. and N{\'u}{\~n}ez, M."},
        {"author": "Reed AB and Berg JP and Nunez M"},
        {"author": "Reed, Ann and van der Berg, Jean‐Paul and others"},
        {"author": "Reed Ann and Jean-Paul van der Berg and Núñez María"},
        {"author": FIELDS["author"] + " and {Lichen Survey Consortium}"},
        {"title": "{LICHEN} Growth on Coastal Granite for Five Years."},
        {"author": "Reed, A. and van der Berg, J. and N??ez, M."},
        {"journal": "J. Rock Ecol."},
        {"doi": "https://doi.org/10.5555/ROCK.1."},
        {"doi": None, "journal": None},
    ],
)
def test_another_way_of_writing_is_no_false_alarm(check, trusted, changes):
    assert check(*trusted(), **changes) == (0, "verified", [])


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"author": "Reed, Ann B. and van der Berg, Jean-Paul and Stone, Bo"}, "author_mismatch"),
        ({"author": "Reed, Tom and van der Berg, Jean-Paul and Núñez, María"}, "author_mismatch"),
        ({"author": "Núñez, María and Reed, Ann B. and van der Berg, Jean-Paul"}, "author_mismatch"),
        ({"author": "Stone, Bo", "doi": None}, "author_mismatch"),
        ({"author": "Reed, Ann B. and Núñez, María"}, "authors_incomplete"),
        ({"year": "2021"}, "year_mismatch"),
        ({"title": "Lichen growth on inland granite for five years", "doi": None}, "title_mismatch"),
        ({"title": "Lichen growth on coastal granite in five years"}, "title_mismatch"),
        ({"title": "Lichens growth on coastal granite for five years"}, "title_mismatch"),
        ({"journal": "Journal of Soil Ecology"}, "venue_mismatch"),
        ({"doi": "10.5555/rock.2"}, "doi_mismatch"),
        (INVENTED | {"doi": FIELDS["doi"]}, "doi_mismatch"),
    ],
)
def test_fields_that_do_not_belong_together_are_a_fault(check, trusted, changes, problem):
    assert check(*trusted(), **changes) == (1, "mismatch", [problem])


@pytest.mark.parametrize(
    ("cited", "known", "agree"),
    [
        ("NIPS", "Advances in Neural Information Processing Systems 30", True),
        ("AAAI", "Proceedings of the AAAI Conference on Artificial Intelligence", True),
        ("CVPR", "2021 IEEE/CVF Conference on Computer Vision and Pattern Recognition (CVPR)", True),
        ("Proc. Int. Conf. Mach. Learn.", "ICML", True),
        (
            "Americas Conference on Information Systems, AMCIS",
            "Americas Conference on Information Systems",
            True,
        ),
        ("Stroke; a journal of cerebral circulation", "Stroke", True),
        ("Adv. Neural Inf. Process. Syst.", "NeurIPS", True),
        ("CMAJ Canadian Medical Association Journal", "Canadian Medical Association Journal", True),
        ("Oikos-The Journal of the Nordic Society", "Oikos", True),
        ("IEEE_J_PAMI", "IEEE Transactions on Pattern Analysis and Machine Intelligence", True),
        ("ICLR", "International Conference on Machine Learning", False),
        ("JAMA", "JAMA Psychiatry", False),
        ("Nature", "Nature Medicine", False),
    ],
)
def test_venues_are_known_by_their_nicknames(check, trusted, cited, known, agree):
    assert check(*trusted(journal=known), journal=cited)[2] == ([] if agree else ["venue_mismatch"])


def test_the_year_of_appearing_online_is_no_fault(check, trusted):
    assert check(*trusted(volume="12"), year="2019") == (0, "verified", ["year_differs"])
    assert check(*trusted(volume="12"), year="2019", volume="12") == (1, "mismatch", ["year_mismatch"])


def test_a_finding_shows_both_values_the_source_and_the_line(cli, root, trusted):
    (root / "refs.bib").write_text("\n\n" + bibtex(year="2017"), encoding="utf-8")
    flags = trusted()
    (detail,) = cli("check", "refs.bib", "--json", *flags).json["references"][0]["details"]
    assert (detail["cited"], detail["found"], detail["source"]) == ("2017", "2020", "trusted.bib")
    shown = cli("check", "refs.bib", *flags).out
    assert "refs.bib:3  [reed]" in shown
    assert "the entry has “2017”; trusted.bib has “2020”" in shown
    assert "\x1b" not in shown


def test_offline_the_trusted_records_decide_alone(check, trusted):
    assert check(*trusted(), **INVENTED) == (1, "not_found", ["not_found"])
    assert check(*trusted(doi=None)) == (0, "unknown", ["doi_unconfirmed"])


def test_an_entry_is_never_its_own_proof(check, project):
    project.ledger.works.store([PAPER], Origin("import", "refs.bib"))
    assert check("--offline") == (0, "unknown", ["not_looked_up"])
    project.ledger.works.store([PAPER], Origin("source", "crossref"))
    assert check("--offline") == (0, "verified", [])


def test_a_file_cannot_vouch_for_itself(cli, root):
    (root / "refs.bib").write_text(bibtex(), encoding="utf-8")
    outcome = cli("check", "refs.bib", "--against", "./refs.bib", "--offline")
    assert (outcome.code, "its own proof" in outcome.err) == (2, True)


def test_services_confirm_correct_and_deny(check, world):
    world.add(PAPER)
    assert check() == check(doi=None) == (0, "verified", [])
    assert check(year="2021") == (0, "verified", ["year_differs"])
    assert check(year="2015") == (1, "mismatch", ["year_mismatch"])
    assert check(doi="10.5555/nobody") == (1, "mismatch", ["doi_unregistered"])
    assert check(**INVENTED) == (1, "not_found", ["not_found"])
    assert check(**INVENTED | {"doi": "10.5555/nobody"}) == (
        1,
        "not_found",
        ["not_found", "doi_unregistered"],
    )
    assert check(**INVENTED | {"doi": PAPER.doi}) == (1, "mismatch", ["doi_mismatch"])
    assert world.refused == []


def test_an_outage_is_never_taken_for_an_absence(check, world):
    world["openalex"].fail(503)
    assert check(**INVENTED) == (0, "unknown", ["source_unavailable"])


def test_when_no_service_answers_the_exit_code_says_so(check, world):
    for name in ("crossref", "openalex", "arxiv", "datacite", "doi"):
        world[name].fail(503)
    assert check() == check(doi="10.48550/arXiv.1901.00001v2") == (3, "unknown", ["source_unavailable"])


def test_a_doi_of_another_agency_is_not_called_invented(check, world):
    world.add(PAPER.model_copy(update={"doi": "10.5281/zenodo.1"}), to=["datacite"])
    assert check(doi="10.5281/zenodo.1")[:2] == (0, "verified")
    world.add(Work(doi="10.3760/cma.j.1"), to=["doi"])
    world["doi"].gives_records = False
    assert check(doi="10.3760/cma.j.1", title="海岸花岗岩地衣的生长", author="张伟") == (
        0,
        "unknown",
        ["doi_unconfirmed"],
    )


def test_a_review_of_a_book_is_not_the_book(check, world):
    world.add(PAPER.model_copy(update={"authors": (Author(family="Critic", given="Cy"),)}))
    assert check(kind="book", journal=None, doi=None) == (0, "unknown", ["not_indexed"])


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("retraction", (1, "retracted", ["retracted"])), ("correction", (0, "verified", ["corrected"]))],
)
def test_notices_are_reported(check, world, kind, expected):
    notice = Notice(kind=kind, doi="10.5555/notice", date="2022-01-05")
    world.add(PAPER.model_copy(update={"notices": (notice,), "retracted": kind == "retraction"}))
    assert check() == expected


def test_a_preprint_that_was_published_since_is_pointed_out(check, world):
    world.add(
        PAPER.model_copy(update={"doi": None, "arxiv": "1901.00001", "year": 2019, "venue": ""}), to=["arxiv"]
    )
    preprint = {"journal": "arXiv preprint arXiv:1901.00001", "year": "2019", "doi": None}
    assert check(**preprint) == (0, "verified", [])
    assert check(**preprint | {"doi": "10.48550/arXiv.1901.00001v2"}) == (0, "verified", [])
    assert check(doi="10.48550/arXiv.1901.00001")[:2] == (0, "unknown")


def test_the_published_version_is_found_by_title(check, world):
    world.add(
        PAPER.model_copy(update={"doi": None, "arxiv": "1901.00001", "year": 2019, "venue": ""}), to=["arxiv"]
    )
    world.add(PAPER, to=["crossref"])
    assert check(journal="arXiv preprint arXiv:1901.00001", year="2019", doi=None) == (
        0,
        "verified",
        ["preprint_published"],
    )


def test_a_hundred_dois_take_few_requests_and_leave_no_project(cli, root, world):
    works = samples.many(100)
    world.add(*works, to=["crossref"])
    entries = (
        bibtex(
            f"k{n}",
            title=w.title,
            author=" and ".join(map(str, w.authors)),
            year=w.year,
            doi=w.doi,
            journal=None,
        )
        for n, w in enumerate(works)
    )
    (root / "refs.bib").write_text("".join(entries), encoding="utf-8")
    assert cli("check", "refs.bib", "--json").json["summary"]["verified"] == 100
    assert len(world.requests) <= 5
    assert [path.name for path in root.iterdir()] == ["refs.bib"]


def test_a_pasted_list_is_checked_like_a_bibliography(cli, root, trusted):
    (root / "list.txt").write_text(
        f"[1] Reed AB, van der Berg JP, Nunez M. {PAPER.title}. J Rock Ecol. 2020;3:1-9.\n"
        f"[2] A. Reed et al., “{PAPER.title},” J. Rock Ecol., vol. 3, 2016.\n"
        "[3] Stone, B. (2019). Quantum moss. Oikos, 4, 1-2.\n",
        encoding="utf-8",
    )
    found = cli("check", "list.txt", "--json", *trusted()).json["references"]
    assert [(entry["key"], entry["line"], entry["status"]) for entry in found] == [
        ("1", 1, "verified"),
        ("2", 2, "mismatch"),
        ("3", 3, "not_found"),
    ]


def test_broken_and_repeated_entries_are_named_and_the_rest_checked(cli, root, trusted):
    text = bibtex() + "@article{broken, title = {Open\n\n" + bibtex("again") + bibtex("again", **INVENTED)
    (root / "refs.bib").write_text(text, encoding="utf-8")
    found = cli("check", "refs.bib", "--json", *trusted()).json
    assert [entry["problems"] for entry in found["references"]] == [
        [],
        ["duplicate_entry"],
        ["not_found", "repeated_key"],
    ]
    assert [(problem["code"], problem["line"]) for problem in found["problems"]] == [("unreadable", 8)]


def test_fix_corrects_a_copy_and_keeps_all_else(cli, root, trusted):
    original = (
        "% mine\n" + bibtex(year="2017", author="Stone, Bo", note="Read {twice}") + bibtex("fake", **INVENTED)
    )
    (root / "refs.bib").write_text(original, encoding="utf-8")
    flags = trusted()
    assert cli("check", "refs.bib", "--fix", *flags).code == 1
    fixed = (root / "refs.fixed.bib").read_text(encoding="utf-8")
    assert (root / "refs.bib").read_text(encoding="utf-8") == original
    assert all(
        kept in fixed
        for kept in ("% mine", "Read {twice}", bibtex("fake", **INVENTED), "% litloop: not_found")
    )
    again = cli("check", "refs.fixed.bib", "--json", *flags).json["references"]
    assert [(entry["key"], entry["status"]) for entry in again] == [
        ("reed", "verified"),
        ("fake", "not_found"),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        '@article(k, TITLE = "{title}", date = {{2017-03}}, note = {{a, year = b}}, doi = {{10.5555/x}})',
        '@article{{k,\n title = {{{title}}},\n note = "a, year = b",\n doi={{10.5555/x}}, year=2017,\n}}',
    ],
)
def test_fix_reads_bibtex_however_it_is_laid_out(cli, root, trusted, entry):
    (root / "refs.bib").write_text(entry.format(title=PAPER.title), encoding="utf-8")
    cli("check", "refs.bib", "--fix", "new.bib", *trusted())
    (fixed,) = read_records(root / "new.bib").entries
    assert (fixed.work.year, fixed.work.doi) == (2020, PAPER.doi)
    assert "a, year = b" in (root / "new.bib").read_text(encoding="utf-8")


def test_fix_never_replaces_a_file(cli, root, trusted):
    (root / "refs.bib").write_text(bibtex(year="2017"), encoding="utf-8")
    assert cli("check", "refs.bib", "--fix", "refs.bib", *trusted()).code == 2
    assert (root / "refs.bib").read_text(encoding="utf-8") == bibtex(year="2017")
    for name in ("refs.fixed.bib", "refs.fixed-2.bib"):
        assert cli("check", "--json", *trusted(), "--fix", "refs.bib").json["fixed"] == name


def test_fix_turns_a_typed_list_into_the_format_named(cli, root, trusted):
    (root / "list.txt").write_text(
        f"Reed A, et al. {PAPER.title}. J Rock Ecol. 2016;3:1-9.\n", encoding="utf-8"
    )
    cli("check", "list.txt", "--fix", "clean.ris", *trusted())
    (entry,) = read_records(root / "clean.ris").entries
    assert (entry.work.year, entry.work.doi, len(entry.work.authors)) == (2020, PAPER.doi, 3)
