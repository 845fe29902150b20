import pytest

from litloop.errors import InputError
from litloop.project.files import write_atomically
from litloop.project.settings import config_path, load_settings


def test_a_flag_beats_the_environment_which_beats_the_file(monkeypatch):
    write_atomically(config_path(), 'model = "file"\nopenai_api_key = "from-file"\nadvisor_poll_ms = 5')
    assert load_settings().model == "file"
    assert load_settings().openai_api_key.get_secret_value() == "from-file"
    monkeypatch.setenv("LITLOOP_MODEL", "environment")
    monkeypatch.setenv("OPENAI_API_KEY", "from-environment")
    monkeypatch.setenv("DSH_KNOWLEDGE_ADVISOR_POLL_MS", "7")
    settings = load_settings(model=None)
    assert (settings.model, settings.advisor_poll_ms) == ("environment", 7)
    assert settings.openai_api_key.get_secret_value() == "from-environment"
    assert load_settings(model="flag", advisor_poll_ms=9).model == "flag"
    assert load_settings(advisor_poll_ms=9).advisor_poll_ms == 9


def test_a_project_folder_cannot_set_anything(root):
    (root / ".env").write_text("LITLOOP_ALLOW_CODE=1\n")
    (root / "config.toml").write_text("allow_code = true\n")
    assert not load_settings().allow_code


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("modle = 'x'", "modle"),
        ("model = ", "not valid TOML"),
        ("version = 2", "Upgrade"),
        ("miners = 0", "miners"),
    ],
)
def test_a_bad_config_file_is_explained(content, cause):
    write_atomically(config_path(), content)
    with pytest.raises(InputError, match=cause):
        load_settings()


def test_keys_are_scrubbed(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-12345")
    assert load_settings().scrub("bad key sk-12345") == "bad key [key]"
