"""The OpenAPI document: every route in Flask's own map, with the shapes that `@shaped` notes on it."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

from flask import Flask
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from werkzeug.routing import Rule

from bridge.api.replies import Failure

Json = dict[str, Any]
View = TypeVar("View", bound=Callable[..., object])
Content = type[BaseModel] | str
"""A model for JSON, or else a media type."""

PCM = "application/octet-stream"
EVENT_STREAM = "text/event-stream"
_VARIABLE = re.compile(r"<(?:\w+:)?(\w+)>")


@dataclass(frozen=True)
class Shape:
    """What a route takes and gives."""

    replies: tuple[Content, ...] = ()
    status: int = 200
    body: Content | None = None
    form: type[BaseModel] | None = None
    query: type[BaseModel] | None = None
    headers: type[BaseModel] | None = None
    may_be_empty: bool = False
    public: bool = False
    """It needs no token."""


def shaped(*replies: Content, **request: Any) -> Callable[[View], View]:
    """Note a route's replies, and any other field of `Shape`. It changes nothing about how the route runs."""

    def note(view: View) -> View:
        vars(view)["shape"] = Shape(replies, **request)
        return view

    return note


def document(app: Flask) -> Json:
    """A route without `@shaped` is listed all the same, with no `operationId`, which the tests refuse."""
    routes = [(rule, app.view_functions[rule.endpoint]) for rule in app.url_map.iter_rules()]
    routes = [(rule, view) for rule, view in routes if rule.rule.startswith(("/api/", "/v1/"))]
    shapes = [getattr(view, "shape", Shape()) for _, view in routes]
    used = [Failure, *(part for shape in shapes for part in (*shape.replies, shape.body, shape.form))]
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

    shape: Shape = getattr(view, "shape", Shape())
    in_path = [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in rule.arguments]
    failure = {"description": "The cause and the remedy.", "content": content(Failure)}
    responses = {
        str(shape.status): {"description": "Done.", "content": content(*shape.replies)},
        "4XX": failure,
        "5XX": failure,
    }
    operation: Json = {
        "summary": inspect.getdoc(view) or "",
        "parameters": [*in_path, *_parameters(shape.query, "query"), *_parameters(shape.headers, "header")],
        "responses": responses | ({"204": {"description": "Nothing new in time."}} if shape.may_be_empty else {}),
    }
    if hasattr(view, "shape"):
        operation["operationId"] = "_".join(
            [method.lower(), *re.findall(r"[a-z0-9]+", _VARIABLE.sub("one", rule.rule))]
        )
    if shape.body:
        required = not isinstance(shape.body, str) and "required" in shape.body.model_json_schema()
        operation["requestBody"] = {"required": required, "content": content(shape.body)}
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
