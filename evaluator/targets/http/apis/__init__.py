"""The API presets, by the names that the spec's `api` takes."""

from evaluator.targets.http.apis.a2a import A2a, A2aVersion03
from evaluator.targets.http.apis.ag_ui import AgUi
from evaluator.targets.http.apis.anthropic import Anthropic
from evaluator.targets.http.apis.base import Api
from evaluator.targets.http.apis.dify import Dify
from evaluator.targets.http.apis.langgraph import LangGraph
from evaluator.targets.http.apis.ollama import Ollama
from evaluator.targets.http.apis.onyx import Onyx
from evaluator.targets.http.apis.openai import OpenAiChat, OpenAiResponses
from evaluator.targets.http.apis.rasa import Rasa
from evaluator.targets.http.apis.vercel import Vercel

APIS: dict[str, type[Api]] = {
    "openai": OpenAiChat,
    "openai-responses": OpenAiResponses,
    "anthropic": Anthropic,
    "ollama": Ollama,
    "vercel-ai": Vercel,
    "dify": Dify,
    "rasa": Rasa,
    "onyx": Onyx,
    "langgraph": LangGraph,
    "ag-ui": AgUi,
    "a2a": A2a,
    "a2a-0.3": A2aVersion03,
}
