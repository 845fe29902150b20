import io
import os

import pytest

from litloop.project.files import write_atomically
from litloop.project.settings import config_path, load_settings


def shown(cli, name):
    return next(entry for entry in cli("config", "--json").json["settings"] if entry["name"] == name)


def test_a_key_from_stdin_is_stored_privately_and_never_shown(cli, monkeypatch):
    write_atomically(config_path(), "# my notes\nminers = 2\n")
    monkeypatch.setattr("sys.stdin", io.StringIO("secret-0123\r\n"))
    outputs = [
        cli("config", "set", "SCOPUS_API_KEY", "--json"),
        cli("config"),
        cli("config", "get", "scopus-api-key"),
    ]
    assert [outcome.code for outcome in outputs] == [0, 0, 0]
    assert not any("secret-0123" in outcome.out + outcome.err for outcome in outputs)
    assert load_settings().scopus_api_key.get_secret_value() == "secret-0123"
    assert config_path().read_text().startswith("# my notes\nminers = 2\nversion = 1\n")
    assert os.name == "nt" or config_path().stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("rate_limits", "crossref=2,arxiv=0.2", {"crossref": 2, "arxiv": 0.2}),
        ("proxy_bypass", "scopus, web", ("scopus", "web")),
        ("allow_code", "yes", True),
        ("openalex_url", "http://localhost:1/api/", "http://localhost:1/api"),
        ("model", 'a "b"\n[c]', 'a "b"\n[c]'),
    ],
)
def test_the_file_and_the_environment_take_the_same_text(cli, monkeypatch, name, text, value):
    assert cli("config", "set", name, text).code == cli("config", "set", "miners", "3").code == 0
    assert (getattr(load_settings(), name), shown(cli, name)["origin"]) == (value, "config")
    cli("config", "unset", name)
    assert shown(cli, name)["origin"] == "default" and load_settings().miners == 3
    monkeypatch.setenv(f"LITLOOP_{name.upper()}", text)
    assert (getattr(load_settings(), name), shown(cli, name)["origin"]) == (value, f"LITLOOP_{name.upper()}")
    assert "precedence" in cli("config", "set", name, text).err


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("minrs", "2", "Did you mean miners"),
        ("miners", "0", "greater than 0"),
        ("email", "ada", "name@university.edu"),
        ("crossref_url", "api.crossref.org", "http://"),
        ("proxy_bypass", "elsevier", "scopus"),
        ("openalex_api_key", "key\nX-Other: 1", "copy it again"),
        ("model", " ", "unset"),
    ],
)
def test_a_bad_value_is_not_stored(cli, name, text, cause):
    outcome = cli("config", "set", name, text)
    assert outcome.code == 2 and cause in outcome.err and not config_path().exists()


def test_a_file_with_bad_values_can_be_seen_and_mended(cli):
    write_atomically(config_path(), 'miners = 0\nscopus_key = "secret-0123"\nopenai_api_key = 4711\n')
    outcome = cli("config")
    assert outcome.code == 1 and outcome.out.count("BAD") == 3
    assert "secret-0123" not in outcome.out and "4711" not in outcome.out
    for change in (("set", "miners", "2"), ("unset", "scopus_key"), ("unset", "openai_api_key")):
        cli("config", *change)
    assert cli("config").code == 0 and load_settings().miners == 2


@pytest.mark.parametrize("content", ["version = 2\n", "model = \n"])
def test_a_newer_or_damaged_file_is_left_alone(cli, content):
    write_atomically(config_path(), content)
    assert cli("config", "set", "miners", "2").code == 2 and config_path().read_text() == content
