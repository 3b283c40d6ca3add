"""Holding requests, replies and events against GitHub's own OpenAPI description."""

import json
import re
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


def departures(value, schema, where="$"):
    """Our documents are sparse. A field may be absent, but one that is there must be known and typed."""
    schema = resolved(schema)
    if value is None and schema.get("nullable"):
        return []
    if options := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
        return min((departures(value, option, where) for option in options), key=len)
    own = {key: schema[key] for key in ("type", "enum") if key in schema}
    if errors := [f"{where}: {error.message}" for error in Draft7Validator(own).iter_errors(value)]:
        return errors
    found = []
    if isinstance(value, list):
        found += [one for item in value for one in departures(item, schema["items"], f"{where}[]")]
    for key, item in value.items() if isinstance(value, dict) else ():
        known = schema.get("properties", {}).get(key)
        found += departures(item, known, f"{where}.{key}") if known else [f"{where}.{key} is unknown"]
    return found


def json_schema(part):
    return resolved(part)["content"]["application/json"]["schema"]


@cache
def operation(method, path):
    for template in sorted(description()["paths"], key=lambda template: template.count("{")):
        if re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", template), path):
            return description()["paths"][template].get(method.lower())
    return None


def exchange_departures(request, response):
    where = f"{request.method} {request.path}"
    described = operation(request.method, request.path)
    if described is None:
        return [f"{where} does not exist"]
    known = {resolved(parameter)["name"] for parameter in described.get("parameters", [])}
    found = [f"{where} takes no `{name}`" for name in request.query.keys() - known]
    if request.body:
        schema = json_schema(described["requestBody"])
        found += departures(request.json, schema, where)
        found += [
            f"{where} needs `{name}`" for name in schema.get("required", []) if name not in request.json
        ]
    if response.status < 400:
        if (reply := described["responses"].get(str(response.status))) is None:
            found.append(f"{where} never answers {response.status}")
        elif response.body != b"":
            found += departures(response.body, json_schema(reply), where)
    return found


def event_departures(name, payload):
    webhook = description()["x-webhooks"][name]["post"]
    return departures(payload, json_schema(webhook["requestBody"]), name)
