"""In a JSON value, a key or a neighbour is the label."""

import pytest

from sanitize import redact_json
from tests.sanitize.test_masking import COMMIT, STRIPE_KEY, generated


@pytest.mark.parametrize(
    "document",
    [
        lambda secret: {"user": "bo", "password": secret},
        lambda secret: {"db": [{"clientSecret": secret, "port": 5432}]},
        lambda secret: {"value": secret, "name": "DB_PASSWORD"},
        lambda secret: {"password": {"value": secret, "note": "rotated monthly"}},
        lambda secret: {"passwords": [secret]},
        lambda secret: {"argv": ["login", "--password", secret, "registry2"]},
        lambda secret: {"note": f"the password is {secret}"},
    ],
)
def test_a_labelled_string_is_masked_and_the_rest_is_kept(document):
    assert redact_json(document("hunter2")) == document("[secret]")


def test_a_generated_value_is_masked_under_a_vague_key_or_none():
    assert redact_json({"key": generated(24), "note": STRIPE_KEY}) == {"key": "[secret]", "note": "[secret]"}


def test_ids_counts_and_words_about_secrets_are_kept():
    document = {
        "session_id": generated(22),
        "key": COMMIT,
        "memory_keys": ["release2024", "rollback plan"],
        "max_tokens": 4096,
        "token": "word",
        "password": None,
        "password_file": "db2024",
    }
    assert redact_json(document) == document
