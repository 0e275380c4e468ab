import openai
import pytest


@pytest.fixture
def say(bridge):
    token = bridge.post("/api/devices", {"name": "Even AI", "kind": "chat"}).json()["credential"]
    with openai.OpenAI(base_url=f"{bridge.url}/v1", api_key=token, max_retries=0) as client:

        def say(text, stream=False):
            messages = [{"role": "user", "content": text}]
            reply = client.chat.completions.create(model="openclaw", messages=messages, stream=stream)
            if stream:
                return "".join(chunk.choices[0].delta.content or "" for chunk in reply)
            return reply.choices[0].message.content

        yield say


def test_a_proposal_is_confirmed_by_the_next_word_of_the_same_credential(yams, bridge, say):
    assert say("check on yams") == say("how is yams doing", stream=True) == "yams: finished. All 14 tests pass."
    assert say("tell yams to lint").startswith("Send to yams: lint")
    stranger = {"messages": [{"role": "user", "content": "confirm"}]}
    assert "nothing to confirm" in bridge.post("/v1/chat/completions", stranger, headers=bridge.bearer("chat")).text
    assert yams.messages == []
    assert say("Confirm.") == say("Confirm.") == "yams: Got: lint"
    assert yams.messages == ["lint"]


def test_a_long_message_must_be_read_to_its_end(yams, say):
    message = " ".join(f"check item {number}" for number in range(30))
    say(f"tell yams to {message}")
    assert "more" in say("confirm")
    assert "item 29" in say("more")
    say("confirm")
    assert yams.messages == [message]


def test_a_permission_dialog_is_never_taken_by_words(yams, bridge, say):
    yams.ask_permission("make deploy")
    bridge.wait_for_state("yams", "needs_approval")
    assert "make deploy" in say("approve yams")
    assert "needs a tap" in say("confirm")
    assert yams.keys == []
