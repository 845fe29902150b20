"""The pydantic-ai model for an endpoint. Each SDK is slow to import, so only the one in use is."""

import httpx2
from pydantic_ai.models import Model

from litloop.agent.endpoints import Endpoint
from litloop.agent.unstreamed import ChatHttp

_CONNECT_SECONDS = 15


def http_client(endpoint: Endpoint, idle_seconds: float | None) -> httpx2.AsyncClient:
    # What is meant for a model on this machine must not travel through a proxy.
    timeout = httpx2.Timeout(idle_seconds, connect=_CONNECT_SECONDS)
    return ChatHttp(timeout=timeout, trust_env=not endpoint.is_local)


def build_model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    """The SDKs' own retries are off, so that ours are the only ones and can be shown."""
    return (
        _anthropic(endpoint, http) if endpoint.provider == "anthropic" else _openai_compatible(endpoint, http)
    )


def _anthropic(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(
        api_key=endpoint.key, base_url=endpoint.url, http_client=http, timeout=http.timeout, max_retries=0
    )
    provider = AnthropicProvider(anthropic_client=client)
    return AnthropicModel(endpoint.model, provider=provider, settings={"cache": True})


def _openai_compatible(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.deepseek import DeepSeekProvider
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    # Given no key, the SDK would send the user's OpenAI key to whatever server this is.
    client = AsyncOpenAI(
        api_key=endpoint.key or "none",
        base_url=endpoint.url,
        http_client=http,
        timeout=http.timeout,
        max_retries=0,
    )
    if endpoint.provider == "deepseek":
        return OpenAIChatModel(endpoint.model, provider=DeepSeekProvider(openai_client=client))
    if endpoint.provider == "ollama":
        return OpenAIChatModel(endpoint.model, provider=OllamaProvider(openai_client=client))
    provider = OpenAIProvider(openai_client=client)
    model = OpenAIChatModel(endpoint.model, provider=provider)
    if endpoint.provider == "openai" and model.profile.get(
        "openai_chat_function_tools_require_reasoning_off"
    ):
        # OpenAI's newer models can reason and call tools together only through the Responses API.
        settings = OpenAIResponsesModelSettings(openai_store=False)
        return OpenAIResponsesModel(endpoint.model, provider=provider, settings=settings)
    return model
