"""Each provider's published rules for a request, and a loopback server that answers in its wire format.

The rules were read in the providers' documentation. No provider is called.
"""

import json
import re

from tests.scripted import ScriptedServer, Seen

MODELS = {
    "openai": "openai/gpt-6-luna",
    "anthropic": "anthropic/claude-haiku-4-5",
    "gemini": "gemini/gemini-3.6-flash",
    "vllm": "hosted_vllm/Qwen/Qwen3-8B",
    "ollama": "ollama/llama3.2",
}
HOSTS = {"openai": "api.openai.com", "anthropic": "api.anthropic.com", "gemini": "generativelanguage.googleapis.com"}
RANGES = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
COMMON = {"type", "title", "description", "enum", "const", "anyOf", "properties", "required", "additionalProperties"}


def nodes(schema, depth=0):
    yield depth, schema
    for part in [*schema.get("properties", {}).values(), *schema.get("prefixItems", []), schema.get("items")]:
        if isinstance(part, dict):
            yield from nodes(part, depth + 1)
    for part in schema.get("anyOf", []):
        yield from nodes(part, depth)


def closed(schema, keywords):
    assert schema["type"] == "object"
    for _, node in nodes(schema):
        assert node.keys() <= COMMON | keywords, node
        assert ("type" in node) != ("anyOf" in node), node
        if "object" in node.get("type", ""):
            assert node["additionalProperties"] is False and set(node["required"]) == set(node["properties"])


def openai(body):
    assert not {"temperature", "top_p", "max_tokens", "logprobs", "stop", "seed"} & body.keys()
    wanted = body["text"]["format"] if "input" in body else body["response_format"]["json_schema"]
    assert re.fullmatch(r"[\w-]{1,64}", wanted["name"])
    if wanted["strict"]:
        closed(wanted["schema"], RANGES | {"items", "minItems", "maxItems", "pattern", "format"})
        found = list(nodes(wanted["schema"]))
        names = [name for _, node in found for name in node.get("properties", [])]
        choices = [str(choice) for _, node in found for choice in node.get("enum", [])]
        assert max(depth for depth, _ in found) <= 10 and len(names) <= 5000 and len(choices) <= 1000
        assert len("".join(names + choices)) <= 120_000 and not re.search('["\n]', "".join(names + choices))


def anthropic(body):
    assert body["max_tokens"] > 0 and not {"temperature", "seed"} & body.keys()
    assert [one["role"] for one in body["messages"]] == ["user", "assistant"] * (len(body["messages"]) // 2) + ["user"]
    if "output_config" in body:
        schema = body["output_config"]["format"]["schema"]
        closed(schema, {"items", "minItems", "format"})
        assert all(node.get("minItems", 0) <= 1 for _, node in nodes(schema))
        assert sum("anyOf" in node or isinstance(node["type"], list) for _, node in nodes(schema)) <= 16


def gemini(body):
    """`responseJsonSchema` takes any schema and ignores what it does not know; `responseSchema` would refuse ours."""
    config = body["generationConfig"]
    assert config["responseMimeType"] == "application/json" and "responseSchema" not in config
    for _, node in nodes(config["responseJsonSchema"]):
        assert all(type(choice) in (str, int, float) for choice in node.get("enum", []))
    assert {one["role"] for one in body["contents"]} <= {"user", "model"} and body["contents"][-1]["role"] == "user"


def vllm(body):
    """What its default grammar engine cannot compile. Chat templates often take only a leading system message."""
    unsupported = {"multipleOf", "uniqueItems", "contains", "patternProperties", "propertyNames"}
    for _, node in nodes(body["response_format"]["json_schema"]["schema"]):
        assert not unsupported & node.keys() and node.get("enum") != []
        assert not ("pattern" in node and {"minLength", "maxLength"} & node.keys())
    assert "system" not in [one["role"] for one in body["messages"][1:]]


def ollama(body):
    assert body.keys() <= {"model", "messages", "response_format", "seed", "stream", "temperature", "max_tokens"}
    assert body["response_format"]["type"] == "json_schema" and not body.get("stream")


RULES = {rules.__name__: rules for rules in (openai, anthropic, gemini, vllm, ollama)}


class Provider(ScriptedServer):
    """Scripted as its parent is, whatever the wire format. `bodies` holds the requests as they were sent."""

    def __init__(self):
        super().__init__()
        self.bodies = []

    def next_reply(self, seen):
        body = seen.body
        self.bodies.append(body)
        if "input" in body:
            question, schema = body["input"][-1]["content"][0]["text"], body["text"]["format"]["schema"]
        elif "contents" in body:
            question, schema = (
                body["contents"][-1]["parts"][0]["text"],
                body["generationConfig"].get("responseJsonSchema", {}),
            )
        elif seen.path.endswith("/messages"):
            question = body["messages"][-1]["content"][0]["text"]
            schema = body.get("output_config", {}).get("format", {}).get("schema", {})
        else:
            return super().next_reply(seen)
        chat = {"messages": [{"content": question}], "response_format": {"json_schema": {"schema": schema}}}
        return super().next_reply(Seen(chat, seen.headers, seen.path))

    def completion(self, seen, reply):
        """`reply.finish` is "stop", "length" or "refusal"."""
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        usage = {"input_tokens": 1000, "output_tokens": 100}
        if "input" in seen.body:
            part = (
                {"type": "refusal", "refusal": text}
                if reply.finish == "refusal"
                else {"type": "output_text", "text": text}
            )
            cut = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
            return {
                "id": "resp_1",
                "model": seen.body["model"],
                "status": "completed",
                "output": [{"type": "message", "role": "assistant", "content": [part]}],
                "usage": usage,
            } | (cut if reply.finish == "length" else {})
        if "contents" in seen.body:
            finish = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[reply.finish]
            return {
                "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": finish}],
                "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100},
            }
        if seen.path.endswith("/messages"):
            return {
                "id": "msg_1",
                "model": seen.body["model"],
                "content": [{"type": "text", "text": text}],
                "stop_reason": {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[reply.finish],
                "usage": usage | {"cache_read_input_tokens": 0, "cache_creation_input_tokens": 0},
            }
        answer = super().completion(seen, reply)
        if reply.finish == "refusal":
            answer["choices"][0] |= {"message": {"role": "assistant", "refusal": text}, "finish_reason": "stop"}
        return answer
