"""Settings: a flag, then the environment, then the user's config file. Never a project's files."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from litloop.errors import InputError, NewerFormatError
from litloop.project.files import first_problem, read_text

CONFIG_VERSION = 1

JudgeName = Literal["model", "local", "none"]
ServiceName = Literal[
    "scopus", "openalex", "crossref", "datacite", "doi", "arxiv", "europepmc", "pubmed", "semanticscholar"
]
RemoteName = Literal[ServiceName, "web"]


def _base_url(value: str) -> str:
    parts = urlsplit(value.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an address that starts with http:// or https://")
    if re.search(r"[?#@\s]", value.strip()):
        raise ValueError("give the address without a query, a user name or spaces")
    return value.strip().rstrip("/")


def _credential(value: SecretStr) -> SecretStr:
    key = value.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ValueError("a key holds only ASCII letters, digits and punctuation; copy it again")
    return SecretStr(key)


def _address(value: str) -> str:
    if not re.fullmatch(r"[\w.+'%=-]+@[\w.-]+", value.strip(), re.ASCII):
        raise ValueError("give an address such as name@university.edu")
    return value.strip()


def _listed(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


def _paired(value: object) -> object:
    if not isinstance(value, str):
        return value
    return dict(pair.partition("=")[::2] for pair in value.lower().replace(",", " ").split())


BaseUrl = Annotated[str, AfterValidator(_base_url)]
Key = Annotated[SecretStr, AfterValidator(_credential)]


def config_path() -> Path:
    home = os.environ.get("LITLOOP_HOME")
    return (Path(home).expanduser() if home else platformdirs.user_config_path("litloop")) / "config.toml"


def cache_folder() -> Path:
    """The user's caches. Everything in it is derived."""
    home = os.environ.get("LITLOOP_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("litloop")


class Settings(BaseSettings):
    """Each field is read from `LITLOOP_<NAME>`, unless it names its own variable."""

    model_config = SettingsConfigDict(
        env_prefix="LITLOOP_",
        env_ignore_empty=True,
        frozen=True,
        extra="forbid",
        protected_namespaces=(),
        use_attribute_docstrings=True,
        validate_by_name=True,
    )

    model: str = "none"
    """`provider:name`, such as `deepseek:deepseek-flash`; a bare name with `model_url`; or `none`."""
    model_url: str | None = None
    """Base URL of any Chat Completions server."""
    model_key: SecretStr | None = None
    """Key for `model_url`, if that server wants one."""
    context_tokens: PositiveInt = 120_000
    """How much history a request may carry before old tool results are dropped."""
    judge: JudgeName | None = None
    """Who decides whether a passage supports a sentence. Default: the first that is available."""
    local_judge: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    """Hugging Face name or folder of the `local` judge's entailment model; `none` switches it off."""
    embedder: str = "Xenova/all-MiniLM-L6-v2"
    """Hugging Face name or folder of the ONNX model that refines ranking; `none` for keywords only."""
    offline: bool = False
    """Use no scholarly service and download nothing."""
    allow_code: bool = False
    """Run model-written derivation scripts without asking."""
    miners: PositiveInt = 4
    """How many miners work side by side."""

    advisor_model: str | None = None
    """The advisor's model, when it is not the run's."""
    advisor_poll_ms: PositiveFloat = Field(
        2_000, validation_alias=AliasChoices("LITLOOP_ADVISOR_POLL_MS", "DSH_KNOWLEDGE_ADVISOR_POLL_MS")
    )
    """How often a consultation is polled."""
    advisor_health_ms: PositiveFloat = Field(
        60_000, validation_alias=AliasChoices("LITLOOP_ADVISOR_HEALTH_MS", "DSH_KNOWLEDGE_ADVISOR_HEALTH_MS")
    )
    """How often the advisor's health is checked and logged."""
    advisor_max_pending_ticks: PositiveInt = Field(
        2,
        validation_alias=AliasChoices(
            "LITLOOP_ADVISOR_MAX_PENDING_TICKS", "DSH_KNOWLEDGE_ADVISOR_MAX_PENDING_TICKS"
        ),
    )
    """Health checks after which a turn that has not started has failed."""
    advisor_max_silent_ticks: PositiveInt = Field(
        10,
        validation_alias=AliasChoices(
            "LITLOOP_ADVISOR_MAX_SILENT_TICKS", "DSH_KNOWLEDGE_ADVISOR_MAX_SILENT_TICKS"
        ),
    )
    """Health checks in a row without an event after which a turn has failed."""

    deepseek_api_key: SecretStr | None = Field(None, validation_alias="DEEPSEEK_API_KEY")
    """Key for `deepseek:` models."""
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    """Key for `openai:` models."""
    anthropic_api_key: SecretStr | None = Field(None, validation_alias="ANTHROPIC_API_KEY")
    """Key for `anthropic:` models."""
    deepseek_url: str = "https://api.deepseek.com"
    """Base URL for `deepseek:` models."""
    openai_url: str = Field(
        "https://api.openai.com/v1", validation_alias=AliasChoices("LITLOOP_OPENAI_URL", "OPENAI_BASE_URL")
    )
    """Base URL for `openai:` models."""
    anthropic_url: str = Field(
        "https://api.anthropic.com",
        validation_alias=AliasChoices("LITLOOP_ANTHROPIC_URL", "ANTHROPIC_BASE_URL"),
    )
    """Base URL for `anthropic:` models."""
    ollama_url: str = Field(
        "http://localhost:11434/v1", validation_alias=AliasChoices("LITLOOP_OLLAMA_URL", "OLLAMA_BASE_URL")
    )
    """Base URL for `ollama:` models."""

    email: Annotated[str, AfterValidator(_address)] | None = None
    """Your contact address. Crossref and DataCite allow more requests with one; PubMed asks for it."""
    scopus_api_key: Key | None = Field(None, validation_alias="SCOPUS_API_KEY")
    """Key from dev.elsevier.com. With it, every search also asks Scopus."""
    scopus_insttoken: Key | None = Field(None, validation_alias="SCOPUS_INSTTOKEN")
    """Token that Elsevier issues for using your institution's subscription off campus."""
    openalex_api_key: Key | None = Field(None, validation_alias="OPENALEX_API_KEY")
    """Free key from openalex.org, which gives ten times the daily budget."""
    pubmed_api_key: Key | None = Field(None, validation_alias=AliasChoices("PUBMED_API_KEY", "NCBI_API_KEY"))
    """NCBI key, which allows 10 requests a second instead of 3."""
    semanticscholar_api_key: Key | None = Field(
        None, validation_alias=AliasChoices("SEMANTICSCHOLAR_API_KEY", "S2_API_KEY")
    )
    """Semantic Scholar key. With it, every search also asks Semantic Scholar."""
    tavily_api_key: Key | None = Field(None, validation_alias="TAVILY_API_KEY")
    """Key for web search through Tavily."""
    brave_api_key: Key | None = Field(None, validation_alias="BRAVE_API_KEY")
    """Key for web search through Brave."""
    web_search: Literal["ddgs", "searxng", "tavily", "brave", "none"] | None = None
    """The web search back end. Default: SearXNG, Tavily or Brave if one is set up, else ddgs."""

    scopus_url: BaseUrl = "https://api.elsevier.com/content"
    """Base URL of Scopus."""
    openalex_url: BaseUrl = "https://api.openalex.org"
    """Base URL of OpenAlex."""
    crossref_url: BaseUrl = "https://api.crossref.org"
    """Base URL of Crossref."""
    datacite_url: BaseUrl = "https://api.datacite.org"
    """Base URL of DataCite."""
    doi_url: BaseUrl = "https://doi.org"
    """Base URL of the DOI resolver."""
    arxiv_url: BaseUrl = "https://export.arxiv.org/api/query"
    """URL of arXiv's query interface. PDFs are taken from `/pdf` on the same host."""
    europepmc_url: BaseUrl = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    """Base URL of Europe PMC."""
    pubmed_url: BaseUrl = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    """Base URL of PubMed's E-utilities."""
    semanticscholar_url: BaseUrl = "https://api.semanticscholar.org/graph/v1"
    """Base URL of Semantic Scholar."""
    searxng_url: BaseUrl | None = None
    """Base URL of your SearXNG instance, which must have its JSON format switched on."""
    tavily_url: BaseUrl = "https://api.tavily.com"
    """Base URL of Tavily."""
    brave_url: BaseUrl = "https://api.search.brave.com/res/v1"
    """Base URL of Brave Search."""

    proxy_bypass: Annotated[tuple[RemoteName, ...], NoDecode, BeforeValidator(_listed)] = ()
    """Services to reach without the system's proxy, as `scopus,crossref`; `web` is every other site."""
    rate_limits: Annotated[dict[RemoteName, PositiveFloat], NoDecode, BeforeValidator(_paired)] = {}
    """Requests a second that replace a service's published limits, as `crossref=2,arxiv=0.2`."""
    request_timeout: PositiveFloat = 15
    """Seconds that a service may take to answer. A download gets eight times as long."""
    retry_wait: PositiveFloat = 0.5
    """Seconds before a failed request is sent again. Each further wait is twice as long."""
    longest_wait: PositiveFloat = 30
    """A service that asks for a wait of more seconds than this is paused instead."""
    cache_hours: NonNegativeFloat = 24
    """How long a service's reply is reused; 0 switches the cache off."""
    max_download_mb: PositiveFloat = 60
    """The largest reply, page or PDF that is read."""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, read_config())

    @property
    def has_model(self) -> bool:
        return self.model != "none"

    def scrub(self, text: str, shortest: int = 1) -> str:
        """`text` without any of the user's keys. `shortest` spares placeholders such as `none`."""
        for _, value in self:
            if isinstance(value, SecretStr) and len(key := value.get_secret_value()) >= shortest:
                text = text.replace(key, "[key]").replace(quote(key, safe="", errors="replace"), "[key]")
        return text


def read_config() -> dict[str, Any]:
    path = config_path()
    try:
        values = tomllib.loads(read_text(path)) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    version = values.pop("version", CONFIG_VERSION)
    if isinstance(version, int) and version > CONFIG_VERSION:
        raise NewerFormatError(path, version, CONFIG_VERSION)
    return values


def load_settings(**flags: Any) -> Settings:
    """The settings in force. A flag that is None was not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise InputError(
            f"Bad setting {first_problem(error)}. Correct it in the flag, the environment or {config_path()}."
        ) from error
