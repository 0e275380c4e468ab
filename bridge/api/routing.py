"""Declaring a route. One declaration admits the caller, checks the request and the reply, and describes them."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack, get_type_hints

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from bridge.api.door import Door
from bridge.api.uploads import LARGEST_BODY_BYTES
from bridge.sessions import Action

log = logging.getLogger(__name__)

Json = dict[str, Any]
GaveUp = Callable[[], bool]
View = TypeVar("View", bound=Callable[..., Json | Response | None])
Content = type[BaseModel] | str
"""A model for JSON, or else a media type."""

EVENT_STREAM = "text/event-stream"


class Options(TypedDict, total=False):
    needs: Sequence[Action]
    """What the caller must be allowed, besides having a token."""
    public: bool
    status: int
    form: type[BaseModel]


class Route(NamedTuple):
    method: str
    path: str
    summary: str
    takes: Mapping[str, Any]
    """The view's annotations."""
    replies: tuple[Content, ...]
    options: Options


@dataclass
class Api:
    """Adds routes to Flask. A view asks for what it needs by the names of its parameters.

    `turn` is the caller's, `headers`, `query` and `body` are checked against their models, `pcm` is the raw body, and
    `gave_up` makes it a long poll. A view that returns None answers 204.
    """

    _app: Flask
    door: Door
    routes: list[Route] = field(default_factory=list)

    def get(self, path: str, *replies: Content, **options: Unpack[Options]) -> Callable[[View], View]:
        return lambda view: self._add("GET", path, view, replies, options)

    def post(self, path: str, *replies: Content, **options: Unpack[Options]) -> Callable[[View], View]:
        return lambda view: self._add("POST", path, view, replies, options)

    def delete(self, path: str, **options: Unpack[Options]) -> Callable[[View], View]:
        return lambda view: self._add("DELETE", path, view, (), options)

    def _add(self, method: str, path: str, view: View, replies: tuple[Content, ...], options: Options) -> View:
        takes = get_type_hints(view)

        def serve(**given: object) -> ResponseReturnValue:
            turn = None if options.get("public") else self.door.admit(options.get("needs", ()))
            given |= {name: read(takes[name]) for name, read in _READERS.items() if name in takes}
            with self.door.waiting(turn) if turn and "gave_up" in takes else nullcontext() as gave_up:
                given |= {name: value for name, value in (("turn", turn), ("gave_up", gave_up)) if name in takes}
                return _checked(view(**given), replies, options.get("status", 200))

        self.routes.append(Route(method, path, view.__doc__ or "", takes, replies, options))
        self._app.add_url_rule(path, f"{method} {path}", serve, methods=[method])
        return view


def _checked(reply: Json | Response | None, replies: tuple[Content, ...], status: int) -> ResponseReturnValue:
    if reply is None or isinstance(reply, Response):
        return reply or ("", 204)
    try:
        next(each for each in replies if isinstance(each, type)).model_validate(reply)
    except ValidationError as error:
        # The work is done by now, so the caller still gets the reply. Its values stay out of the log.
        log.error("the reply of %s does not fit its model: %s", request.endpoint, [e["loc"] for e in error.errors()])
    return reply, status


def _raw_body() -> bytes:
    request.max_content_length = LARGEST_BODY_BYTES
    return request.get_data()


def _headers(model: type[BaseModel]) -> BaseModel:
    """Each field's alias is a header's name. An empty header counts as left out."""
    names = (field.alias or name for name, field in model.model_fields.items())
    return model.model_validate({name: request.headers[name] for name in names if request.headers.get(name)})


_READERS: dict[str, Callable[[Any], object]] = {
    "headers": _headers,
    "query": lambda model: model.model_validate(request.args.to_dict()),
    "body": lambda model: model.model_validate_json(_raw_body().removeprefix(b"\xef\xbb\xbf") or b"{}"),
    "pcm": lambda _: _raw_body(),
}
