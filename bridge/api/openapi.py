"""The OpenAPI document: every route in Flask's own map, with the shape that it was declared with."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import version
from typing import Any

from flask import Flask
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from werkzeug.routing import Rule

from bridge.api.replies import Failure
from bridge.api.routing import Content, Json, Shape

_VARIABLE = re.compile(r"<(?:\w+:)?(\w+)>")


def document(app: Flask) -> Json:
    """A route that bypassed `Api` is listed all the same, with no `operationId`, which the tests refuse."""
    routes = [(rule, app.view_functions[rule.endpoint]) for rule in app.url_map.iter_rules()]
    routes = [(rule, view) for rule, view in routes if rule.rule.startswith(("/api/", "/v1/"))]
    shapes = [getattr(view, "shape", Shape({})) for _, view in routes]
    used = [Failure, *(part for shape in shapes for part in (*shape.replies, shape.takes.get("body"), shape.form))]
    models = [(model, "validation") for model in dict.fromkeys(used) if isinstance(model, type)]
    found, shared = models_json_schema(models, ref_template="#/components/schemas/{model}")  # type: ignore[arg-type]
    schemas = {model: schema for (model, _), schema in found.items()}
    paths: dict[str, Json] = {}
    for rule, view in routes:
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            operations = paths.setdefault(_VARIABLE.sub(r"{\1}", rule.rule), {})
            operations[method.lower()] = _operation(rule, method, view, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "g2hud", "version": version("g2hud")},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(rule: Rule, method: str, view: Callable[..., object], schemas: Mapping[Any, Json]) -> Json:
    def content(*parts: Content) -> Json:
        return {
            (part if isinstance(part, str) else "application/json"): {"schema": schemas.get(part, {})} for part in parts
        }

    shape: Shape = getattr(view, "shape", Shape({}))
    takes, body = shape.takes, "application/octet-stream" if "pcm" in shape.takes else shape.takes.get("body")
    in_path = [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in rule.arguments]
    failure = {"description": "The cause and the remedy.", "content": content(Failure)}
    responses = {
        str(shape.status): {"description": "Done.", "content": content(*shape.replies)},
        "4XX": failure,
        "5XX": failure,
    }
    operation: Json = {
        "summary": inspect.getdoc(view) or "",
        "parameters": [
            *in_path,
            *_parameters(takes.get("query"), "query"),
            *_parameters(takes.get("headers"), "header"),
        ],
        "responses": responses
        | ({"204": {"description": "Nothing new in time."}} if takes.get("return") == Json | None else {}),
    }
    if hasattr(view, "shape"):
        operation["operationId"] = "_".join(
            [method.lower(), *re.findall(r"[a-z0-9]+", _VARIABLE.sub("one", rule.rule))]
        )
    if body:
        required = not isinstance(body, str) and "required" in body.model_json_schema()
        operation["requestBody"] = {"required": required, "content": content(body)}
    if shape.form:
        operation["requestBody"] = {
            "required": True,
            "content": {"multipart/form-data": {"schema": schemas[shape.form]}},
        }
    return operation | ({"security": []} if shape.public else {})


def _parameters(model: type[BaseModel] | None, place: str) -> Iterator[Json]:
    whole = model.model_json_schema() if model else {}
    for name, schema in whole.get("properties", {}).items():
        # A parameter is left out where JSON would say null, and an enum is spelled out in place.
        schema = schema.get("anyOf", [schema])[0]
        schema = whole["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        yield {"name": name, "in": place, "required": name in whole.get("required", ()), "schema": schema}
