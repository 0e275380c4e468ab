from tests.support.waiting import wait_for


def dialog(bridge, after=0):
    return bridge.card(lambda card: card["kind"] == "dialog", after)


def test_a_dialog_comes_by_itself_and_words_alone_never_approve(yams, bridge):
    yams.ask_permission("rm -rf * && echo `id`")
    card = dialog(bridge)
    assert "rm -rf * && echo" in card["text"]
    assert "`" not in card["text"]
    assert bridge.frame()["highlight"] == "later"
    for words in ("yes", "approve", "approve yams"):
        assert bridge.ask(words, spoken=True)["kind"] == "dialog"
    assert (bridge.frame()["highlight"], yams.keys) == ("approve", [])
    wait_for(lambda: not bridge.gesture("tap")["choices"])
    wait_for(lambda: yams.answers == ["approve"])


def test_an_answer_is_bound_to_the_dialog_that_was_shown(tmux, yams, bridge):
    yams.ask_permission("make test")
    first = dialog(bridge)
    tmux.run("send-keys", "-t", yams.pane, "Escape")
    handled = bridge.card(lambda card: "handled at the keyboard" in card["text"], first["seq"])
    bridge.ask("quiet")
    yams.ask_permission("make deploy")
    bridge.wait_for_state("yams", "needs_approval")
    assert bridge.post("/api/voice/choose", {"seq": first["seq"], "choice": "approve"}).status_code == 409
    assert not any(card["kind"] == "dialog" for card in bridge.cards(handled["seq"]))
    assert "make deploy" in bridge.ask("approve yams")["text"]
    assert yams.answers == ["deny"]
    assert bridge.ask("approve yams")["text"] == "yams: approved once."


def test_typed_words_never_answer_what_the_typist_was_not_given(tmux, yams, bridge):
    yams.ask_permission("rm -rf unseen")
    wait_for(lambda: (bridge.home / "answers/answer.txt").exists())
    card = bridge.ask("approve yams")
    assert (card["kind"], yams.keys) == ("dialog", [])
    assert bridge.choose(card, "deny_why")["text"] == "say or type it"
    tmux.run("send-keys", "-t", yams.pane, "Escape")
    bridge.card(lambda shown: "handled" in shown["text"])
    assert bridge.ask("check on yams")["kind"] == "status"
    assert (bridge.ask("answer yams 2")["kind"], yams.messages) == ("proposal", [])


def test_a_denial_can_carry_a_reason(yams, bridge):
    yams.ask_permission("git push --force")
    dialog(bridge)
    assert bridge.ask("no, push it normally", spoken=True)["text"] == "Deny, then tell yams: no, push it normally"
    proposal = bridge.ask("deny, because we never force push", spoken=True)
    assert proposal["kind"] == "proposal"
    bridge.choose(proposal, "confirm")
    assert yams.answers == ["deny"]
    assert yams.messages[0].endswith("we never force push")


def test_a_question_is_answered_by_name_or_by_choice(yams, bridge):
    yams.ask("Which database?", "PostgreSQL", "SQLite")
    first = dialog(bridge)
    assert [choice["label"] for choice in first["choices"]][:2] == ["1 PostgreSQL", "2 SQLite"]
    proposal = bridge.ask("postgres", spoken=True)
    assert (proposal["text"], yams.answers) == ("Answer yams: PostgreSQL", [])
    done = bridge.choose(proposal, "confirm")
    bridge.wait_for_state("yams", "idle")
    yams.ask("Which region?", "Frankfurt", "Virginia")
    bridge.choose(dialog(bridge, done["seq"]), "2")
    assert yams.answers == ["PostgreSQL", "Virginia"]


def test_a_jobs_prompt_is_a_dialog(tmux, bridge):
    script = "print('answer:', input('Drop table orders? [y/N] ')); input()"
    pane = tmux.window("migrate", f'python3 -c "{script}"')
    card = dialog(bridge)
    assert "Drop table orders" in card["text"]
    bridge.choose(card, "deny")
    wait_for(lambda: "answer: n" in tmux.capture(pane))
