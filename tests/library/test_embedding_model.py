import socket

import pytest
from huggingface_hub import constants

from litloop.library.meaning import Meaning, model_files
from litloop.library.meaning.embedder import Embedder
from litloop.library.search import LibrarySearch
from litloop.project.ledger.works import Origin
from litloop.project.project import Project
from litloop.project.settings import Settings, load_settings
from litloop.works.record import Work
from tests.support import needs

DEFAULT = Settings.model_fields["embedder"].default
WORKS = [
    Work(citekey="cyber", title="An attack at the heart of network security"),
    Work(
        citekey="cardiac",
        title="Myocardial infarction",
        abstract="The drug aspirin lowers mortality in coronary heart disease.",
    ),
    Work(citekey="panda", title="大熊猫乳汁的变化"),
]
QUESTION = "Which drug helps after a heart attack"


@pytest.fixture
def opened(project, root):
    project.ledger.works.store(WORKS, Origin("import", "refs.bib"))
    projects = []

    def run(**settings):
        projects.append(Project(root, load_settings(**settings)))
        return projects[-1]

    yield run
    for each in projects:
        each.close()


@pytest.fixture
def silent_hub(monkeypatch):
    """A server that accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/{revision}/{filename}"
        )
        monkeypatch.delenv("HF_HUB_ETAG_TIMEOUT", raising=False)
        monkeypatch.setattr(model_files, "_WAIT_SECONDS", 0.2)
        server.setblocking(False)
        yield server


def connections(server):
    count = 0
    try:
        while True:
            server.accept()[0].close()
            count += 1
    except BlockingIOError:
        return count


def notices(project, caplog):
    caplog.clear()
    search = LibrarySearch(project)
    assert [search.search(QUESTION).hits[0].work.citekey for _ in range(2)] == ["cyber", "cyber"]
    return [record.getMessage() for record in caplog.records if record.name.startswith("litloop")]


def test_none_is_silent(opened, caplog):
    assert notices(opened(embedder="none"), caplog) == []


def test_offline_downloads_nothing(opened, caplog, silent_hub):
    (notice,) = notices(opened(embedder="some/model", offline=True), caplog)
    assert "keywords only" in notice
    assert connections(silent_hub) == 0


def test_a_hub_that_does_not_answer_is_waited_for_once(opened, caplog, silent_hub):
    for asked in (True, False):
        (notice,) = notices(opened(embedder="some/model"), caplog)
        assert "does not answer" in notice
        assert bool(connections(silent_hub)) == asked


@pytest.mark.parametrize(
    ("files", "cause"),
    [([], "lacks"), (["tokenizer.json", "model.onnx"], "cannot be run"), (None, "neither")],
)
def test_a_bad_model_folder_costs_one_line(opened, caplog, tmp_path, files, cause):
    folder = tmp_path / "my model"
    if files is not None:
        folder.mkdir()
    for name in files or ():
        (folder / name).write_text("broken")
    (notice,) = notices(opened(embedder=str(folder)), caplog)
    assert cause in notice


@pytest.fixture
def with_model(opened):
    project = opened(embedder=DEFAULT)
    if Meaning(project).closeness("a test", ["a trial"]) == [None]:
        needs.missing(f"the model {DEFAULT}")
    return project


@pytest.mark.hub
def test_meaning_overrules_shared_words(with_model):
    hits = LibrarySearch(with_model).search(QUESTION).hits
    assert [(hit.work.citekey, hit.relevant) for hit in hits] == [("cardiac", True), ("cyber", False)]


@pytest.mark.hub
def test_a_script_that_the_model_cannot_read_is_left_to_keywords(with_model):
    meaning = Meaning(with_model)
    assert meaning.closeness("大熊猫的乳汁", ["Panda milk"]) == [None]
    assert meaning.closeness("panda milk", ["大熊猫乳汁的变化", "Молоко большой панды"]) == [None, None]


@pytest.mark.hub
def test_embeddings_are_cached_and_the_cache_may_be_damaged(with_model, opened, monkeypatch):
    first = LibrarySearch(with_model).search(QUESTION)
    embedded, embed = [], Embedder._embed
    monkeypatch.setattr(Embedder, "_embed", lambda self, text: embedded.append(text) or embed(self, text))
    assert LibrarySearch(opened(embedder=DEFAULT, offline=True)).search(QUESTION) == first
    assert QUESTION not in embedded
    (cache,) = with_model.layout.cache.glob("vectors-*.sqlite")
    cache.write_bytes(b"garbage" * 200)
    assert LibrarySearch(with_model).search(QUESTION) == first
    assert QUESTION in embedded
