"""Checking requests, replies and events against GitHub's own OpenAPI description."""

import json
from functools import cache

from jsonschema import Draft7Validator

from support.project import ROOT

ORACLES = ROOT / "tests/oracles"


@cache
def description():
    return json.loads((ORACLES / "node_modules/@octokit/openapi/generated/api.github.com.json").read_bytes())


def resolved(node):
    while "$ref" in node:
        *_, section, name = node["$ref"].split("/")
        node = description()["components"][section][name]
    return node


def violations(value, schema, where="$"):
    """Our documents are sparse. A field may be absent, but one that is there must be known and typed."""
    schema = resolved(schema)
    if value is None and schema.get("nullable"):
        return []
    if options := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
        return min((violations(value, option, where) for option in options), key=len)
    own = {key: schema[key] for key in ("type", "enum") if key in schema}
    if errors := [f"{where}: {error.message}" for error in Draft7Validator(own).iter_errors(value)]:
        return errors
    found = []
    if isinstance(value, list):
        found += [problem for item in value for problem in violations(item, schema["items"], f"{where}[]")]
    for key, item in value.items() if isinstance(value, dict) else ():
        known = schema.get("properties", {}).get(key)
        found += violations(item, known, f"{where}.{key}") if known else [f"{where}.{key} is unknown"]
    return found


def json_schema(part):
    return resolved(part)["content"]["application/json"]["schema"]


@cache
def routes():
    """Each path's parts and operations. Those with the fewest placeholders come first."""
    paths = sorted(description()["paths"].items(), key=lambda item: item[0].count("{"))
    return [(template.split("/"), operations) for template, operations in paths]


def operation(method, path):
    parts = path.split("/")
    for template, operations in routes():
        pairs = zip(template, parts, strict=True)
        if len(template) == len(parts) and all(name == part or "{" in name for name, part in pairs):
            return operations.get(method.lower())
    return None


def exchange_violations(request, response):
    where = f"{request.method} {request.path}"
    described = operation(request.method, request.path)
    if described is None:
        return [f"{where} does not exist"]
    known = {resolved(parameter)["name"] for parameter in described.get("parameters", [])}
    found = [f"{where} takes no `{name}`" for name in request.query.keys() - known]
    if request.body:
        schema = json_schema(described["requestBody"])
        found += violations(request.json, schema, where)
        found += [
            f"{where} needs `{name}`" for name in schema.get("required", []) if name not in request.json
        ]
    if response.status < 400:
        if (reply := described["responses"].get(str(response.status))) is None:
            found.append(f"{where} never answers {response.status}")
        elif response.body != b"":
            found += violations(response.body, json_schema(reply), where)
    return found


def event_violations(name, payload):
    webhook = description()["x-webhooks"][name]["post"]
    return violations(payload, json_schema(webhook["requestBody"]), name)
