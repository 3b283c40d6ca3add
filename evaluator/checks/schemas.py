"""JSON Schemas. The standard ignores unknown keywords. Here every keyword is checked or refused."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evaluator.checks.base import Finding, Sample
from evaluator.core.errors import ScorerError, suggest
from evaluator.core.settings import typed
from evaluator.text.visible import unfenced

# The keywords that only describe.
_DESCRIPTIVE = {"title", "description", "default", "examples", "example", "deprecated", "readOnly"}
_DESCRIPTIVE |= {"writeOnly", "$schema", "$id", "id", "$comment", "$defs", "definitions"}
_DESCRIPTIVE |= {"$anchor", "$dynamicAnchor"}
# Those that are applied only beside another.
_COMPANIONS = {"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}
_COMPANIONS |= {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}


def parse_schema(value: object) -> object:
    import jsonschema

    try:
        schema = json.loads(value) if isinstance(value, str) else typed(value)
        if not isinstance(schema, dict):
            raise ValueError("it is not a mapping")
        draft = jsonschema.validators.validator_for(schema)
        draft.check_schema(schema)
    except (ValueError, jsonschema.SchemaError) as error:
        detail = getattr(error, "message", error)
        raise ValueError(f"is not a JSON Schema ({detail}). Write it like {{type: object}}.") from None
    if problem := next(_unchecked_keywords(schema, draft), None):
        raise ValueError(problem)
    return schema


def _unchecked_keywords(schema: Any, draft: Any) -> Iterator[str]:
    import jsonschema
    from referencing.jsonschema import specification_with

    if not isinstance(schema, dict):
        return
    formats = jsonschema.Draft202012Validator.FORMAT_CHECKER.checkers
    is_recent = "$dynamicRef" in draft.VALIDATORS or "$recursiveRef" in draft.VALIDATORS
    for key in schema:
        if key in _DESCRIPTIVE or key.startswith("x-"):
            continue
        if key not in draft.VALIDATORS and _COMPANIONS.get(key) not in schema:
            remedy = f"Add `{_COMPANIONS[key]}`." if key in _COMPANIONS else suggest(key, draft.VALIDATORS)
            yield f"has the keyword `{key}`, which would not be checked. {remedy}"
        elif "$ref" in schema and key != "$ref" and not is_recent:
            yield f"has `{key}` beside `$ref`, which its draft would not check. Put both under `allOf`."
        elif key == "format" and schema[key] not in formats:
            remedy = f"Use a `pattern`, or one of: {', '.join(sorted(formats))}."
            yield f"has the format `{schema[key]}`, which cannot be checked. {remedy}"
    for inner in specification_with(draft.ID_OF(draft.META_SCHEMA)).subresources_of(schema):
        yield from _unchecked_keywords(inner, draft)


def fits_schema(sample: Sample, schema: dict[str, Any]) -> Finding:
    import jsonschema
    import referencing.exceptions

    try:
        document = json.loads(unfenced(sample.answer), parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        return Finding(0, f"The answer is not JSON: {error}.")
    validator = jsonschema.validators.validator_for(schema)(
        schema,
        # An empty registry keeps `$ref` from fetching anything.
        registry=referencing.Registry(),
        format_checker=jsonschema.Draft202012Validator.FORMAT_CHECKER,
    )
    try:
        worst = jsonschema.exceptions.best_match(validator.iter_errors(document))
    except referencing.exceptions.Unresolvable as error:
        raise ScorerError(
            f"The schema refers to `{error.ref}`, which is not part of it. Inline it."
        ) from None
    if worst:
        return Finding(0, f"The answer breaks the schema at {worst.json_path}: {worst.message}.")
    return Finding(1, "The answer is JSON and fits the schema.")


def fits_simple_schema(sample: Sample, schema: dict[str, Any]) -> Finding:
    """Raises TimeoutError for a schema with a keyword that can take very long."""
    if re.search(r"pattern|format|uniqueItems|[$]\w*[rR]ef", str(schema)):
        raise TimeoutError
    return fits_schema(sample, schema)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")
