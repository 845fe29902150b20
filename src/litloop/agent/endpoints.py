"""From a model's name to where it is served and what it costs."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from litloop.errors import InputError
from litloop.project.settings import Settings

PROVIDERS = ("deepseek", "openai", "anthropic", "ollama")
CUSTOM = "custom"


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str
    key: str

    @classmethod
    def named(cls, name: str, settings: Settings) -> "Endpoint":
        # With a server of the user's own, no name can lead to a cloud provider.
        if settings.model_url:
            key = settings.model_key.get_secret_value() if settings.model_key else ""
            return cls(CUSTOM, name, _checked(settings.model_url), key)
        provider, _, model = name.partition(":")
        if provider not in PROVIDERS or not model:
            raise InputError(
                f"{name!r} is not a model. Write provider:name, with one of {', '.join(PROVIDERS)}; "
                "or set LITLOOP_MODEL_URL to a Chat Completions server."
            )
        url = _checked(getattr(settings, f"{provider}_url"))
        if provider == "ollama":
            return cls(provider, model, url.rstrip("/").removesuffix("/v1") + "/v1", "")
        if not (secret := getattr(settings, f"{provider}_api_key")):
            raise InputError(
                f"{name} needs a key. Set {provider.upper()}_API_KEY, or store it with `litloop config`."
            )
        return cls(provider, model, url, secret.get_secret_value())

    def __repr__(self) -> str:
        return self.model if self.provider == CUSTOM else f"{self.provider}:{self.model}"

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    def price(
        self, input_tokens: int, output_tokens: int, cache_read: int = 0, cache_write: int = 0
    ) -> float | None:
        """US dollars by the published price list, or None when the model is not on it."""
        if self.provider in (CUSTOM, "ollama"):
            return None
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cache_read_tokens=cache_read,
            cache_write_tokens=cache_write,
        )
        try:
            return float(calc_price(usage, self.model, provider_id=self.provider).total_price)
        except (LookupError, ValueError):
            return None


def _checked(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise InputError(f"The model's address {url!r} must start with http:// or https://.")
    return url
