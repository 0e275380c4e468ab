"""One bounded HTTP call to a service that the user configured."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

M = TypeVar("M", bound=BaseModel)

LARGEST_REPLY_BYTES = 2_000_000


class ServiceError(Exception):
    """A call to a service failed. The message names the cause, and never holds a key or a query."""


@dataclass(frozen=True)
class Reply:
    host: str
    status: int
    headers: Mapping[str, str]
    content: bytes

    def parsed(self, shape: type[M]) -> M:
        if self.status != 200:
            raise ServiceError(f"{self.host} answered {self.status}")
        try:
            return shape.model_validate_json(self.content)
        except ValidationError:
            raise ServiceError(f"{self.host} sent something unexpected: check its address") from None


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]


def call(method: str, url: str, timeout_s: float, *, connect_s: float | None = None, **options: Any) -> Reply:
    """Make one request. Redirects are not followed: they could lead to a place that nobody configured."""
    import requests
    import urllib3

    host, deadline, content = host_of(url), time.monotonic() + timeout_s, b""
    try:
        with requests.Session() as http:
            # A proxy from the environment could read plain HTTP.
            http.trust_env = url.startswith("https:")
            with http.request(
                method, url, timeout=(connect_s or timeout_s, timeout_s), stream=True, allow_redirects=False, **options
            ) as response:
                while piece := response.raw.read1(2**16, decode_content=True):
                    content += piece
                    if len(content) > LARGEST_REPLY_BYTES:
                        raise ServiceError(f"{host} sent more than {LARGEST_REPLY_BYTES} bytes")
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return Reply(host, response.status_code, response.headers, content)
    except requests.ConnectTimeout:
        raise ServiceError(f"{host} did not answer within {connect_s or timeout_s:g} s") from None
    except (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError):
        raise ServiceError(f"{host} did not answer within {timeout_s:g} s") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise ServiceError(f"cannot reach {host}: check its address and the network") from None
