"""The OpenAPI document, written from the routes as they were declared."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from bridge.api.replies import Failure
from bridge.api.routing import Content, Json, Route

_VARIABLE = re.compile(r"<(?:\w+:)?(\w+)>")


def document(routes: Sequence[Route]) -> Json:
    used = (part for route in routes for part in (*route.replies, route.takes.get("body"), route.options.get("form")))
    models = [(model, "validation") for model in dict.fromkeys((Failure, *used)) if isinstance(model, type)]
    found, shared = models_json_schema(models, ref_template="#/components/schemas/{model}")  # type: ignore[arg-type]
    schemas = {model: schema for (model, _), schema in found.items()}
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(_VARIABLE.sub(r"{\1}", route.path), {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "g2hud", "version": version("g2hud")},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(route: Route, schemas: Mapping[Any, Json]) -> Json:
    def content(*parts: Content, of_model: str = "application/json") -> Json:
        return {(part if isinstance(part, str) else of_model): {"schema": schemas.get(part, {})} for part in parts}

    takes, names = route.takes, _VARIABLE.findall(route.path)
    in_path = [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in names]
    in_query = _parameters(takes.get("query"), "query")
    responses = {str(route.options.get("status", 200)): {"description": "Done.", "content": content(*route.replies)}}
    responses["4XX"] = responses["5XX"] = {"description": "The cause and the remedy.", "content": content(Failure)}
    if takes["return"] == Json | None:
        responses["204"] = {"description": "Nothing new in time."}
    operation: Json = {
        "operationId": "_".join([route.method.lower(), *re.findall(r"[a-z0-9]+", _VARIABLE.sub("one", route.path))]),
        "summary": route.summary,
        "parameters": [*in_path, *in_query, *_parameters(takes.get("headers"), "header")],
        "responses": responses,
    }
    if body := takes.get("body"):
        operation["requestBody"] = {"required": "required" in body.model_json_schema(), "content": content(body)}
    elif "pcm" in takes:
        operation["requestBody"] = {"required": False, "content": content("application/octet-stream")}
    elif form := route.options.get("form"):
        operation["requestBody"] = {"required": True, "content": content(form, of_model="multipart/form-data")}
    return operation | ({"security": []} if route.options.get("public") else {})


def _parameters(model: type[BaseModel] | None, place: str) -> Iterator[Json]:
    whole = model.model_json_schema() if model else {}
    for name, schema in whole.get("properties", {}).items():
        # A parameter is left out where JSON would say null, and an enum is spelled out in place.
        schema = schema.get("anyOf", [schema])[0]
        schema = whole["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        yield {"name": name, "in": place, "required": name in whole.get("required", ()), "schema": schema}
