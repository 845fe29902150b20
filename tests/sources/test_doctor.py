import pytest

from tests.support.model_server import Fail, ModelServer, Say


@pytest.fixture
def doctor(cli):
    def run(*options):
        outcome = cli("doctor", "--json", *options)
        return outcome.code, {check["name"]: check for check in outcome.json["checks"]}

    return run


def facts(check):
    return check["state"], check["set_up"], check["reachable"], check["entitled"]


def test_a_fresh_install_is_sound_and_says_what_would_add_to_it(doctor, root):
    code, checks = doctor()
    assert code == 0 and not list(root.iterdir())
    assert facts(checks["openalex"]) == facts(checks["web"]) == ("ok", True, True, True)
    assert (
        "999 of 1,000" in checks["openalex"]["detail"] and "openalex_api_key" in checks["openalex"]["detail"]
    )
    assert facts(checks["scopus"]) == facts(checks["model"]) == ("off", False, None, None)


@pytest.mark.parametrize(("views", "level"), [(("STANDARD",), "Plain key"), (("COMPLETE",), "Subscribed")])
def test_the_scopus_entitlement_is_found_out(doctor, world, scopus_key, views, level):
    world["scopus"].views = views
    assert level in doctor()[1]["scopus"]["detail"]


def test_a_wrong_key_differs_from_an_outage_and_the_cache_hides_neither(
    doctor, world, scopus_key, monkeypatch
):
    assert doctor()[0] == 0
    world["semanticscholar"].fail(429)
    assert doctor()[0] == 0
    monkeypatch.setenv("SCOPUS_API_KEY", "wrong-0123456789")
    world["crossref"].fail(504)
    code, checks = doctor()
    assert code == 1 and checks["semanticscholar"]["state"] == "warning"
    assert facts(checks["scopus"]) == ("problem", True, True, False)
    assert facts(checks["crossref"]) == ("problem", True, False, None)
    assert "config set scopus_api_key" in checks["scopus"]["detail"]


@pytest.mark.parametrize(("reply", "state"), [(Say("Yes."), "ok"), (Fail(401), "problem")])
def test_the_model_is_tried_unless_offline(doctor, world, scopus_key, monkeypatch, reply, state):
    with ModelServer(other=lambda messages: reply) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        assert doctor("--offline")[0] == 0 and not (server.requests or world.requests)
        checks = doctor()[1]
    assert (checks["model"]["state"], checks["judge"]["state"]) == (state, "ok")


def test_a_model_without_its_key_is_a_problem(doctor, monkeypatch):
    monkeypatch.setenv("LITLOOP_MODEL", "deepseek:deepseek-flash")
    code, checks = doctor("--offline")
    assert code == 1 and "DEEPSEEK_API_KEY" in checks["model"]["detail"]


def test_a_damaged_ledger_and_a_wrong_address_are_named_beside_the_rest(cli, world, root, monkeypatch):
    (root / "research").mkdir()
    (root / "research" / "ledger.sqlite").write_text("not a database " * 20)
    monkeypatch.setenv("LITLOOP_DATACITE_URL", f"{world.url}/elsewhere")
    states = {check["name"]: check["state"] for check in cli("doctor", "--json").json["checks"]}
    assert (states["library"], states["datacite"], states["openalex"]) == ("problem", "warning", "ok")
