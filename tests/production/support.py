"""A one-field question to any model, and the replies that the tests of providers share."""

import dspy

from specbound.models import open_job
from tests.scripted import Reply

ANSWER = {"answer": "Logs"}
BRIEF = "Members can borrow a tool."
CLAUDE, GEMINI, GPT = "anthropic/claude-haiku-4-5", "gemini/gemini-3.6-flash", "openai/gpt-6-luna"
ROUTED = "openrouter/anthropic/claude-haiku-4.5"


def ask(question="What is kept?", config=None, **model):
    with open_job(**model):
        return dspy.Predict("question -> answer")(question=question, config=config or {}).answer


def error(status, message, /, **more):
    return Reply(status=status, body={"error": {"message": message, **more}})


def limits(server):
    return [seen.body.get("max_tokens") for seen in server.requests]
