"""The language model's client, against canned replies."""

import json

import pytest
import requests

from bridge.config import ModelSettings
from bridge.integrations.language_model import answer_prompt, complete
from bridge.services import LARGEST_REPLY_BYTES, ServiceError

URL = "http://127.0.0.1:9"
MODEL = ModelSettings(url=f"{URL}/v1/", name="small", key="model-key")
SECRET = "password=hunter2hunter2"


def test_the_model_gets_masked_text_and_its_key(canned):
    canned.post(f"{URL}/v1/chat/completions", json={"choices": [{"message": {"content": "<think>hm</think> Three."}}]})
    assert complete(MODEL, answer_prompt(f"why {SECRET}", [f"db {SECRET}"])) == "Three."
    sent = canned.calls[0].request
    assert b"hunter2" not in sent.body and json.loads(sent.body)["model"] == "small"
    assert sent.headers["Authorization"] == "Bearer model-key"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"status": 429}, "answered 429"),
        ({"status": 307, "headers": {"Location": f"{URL}/elsewhere"}}, "answered 307"),
        ({"body": "<html>"}, "unexpected"),
        ({"json": {"choices": []}}, "unexpected"),
        ({"json": {"choices": [{"message": {"content": "It is 3"}, "finish_reason": "length"}]}}, "cut off"),
        ({"body": " " * (LARGEST_REPLY_BYTES + 1)}, "more than"),
        ({"body": requests.ReadTimeout()}, "did not answer"),
        ({"body": requests.ConnectionError()}, "cannot reach"),
    ],
)
def test_a_failing_model_names_the_cause(canned, reply, cause):
    canned.post(f"{URL}/v1/chat/completions", **reply)
    with pytest.raises(ServiceError, match=cause):
        complete(MODEL, answer_prompt("why", ["because"]))
