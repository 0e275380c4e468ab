from tests.support.services import Services


def test_the_file_that_opens_is_the_one_in_view_behind_a_models_phrasing(tmux, start_bridge):
    notes = tmux.root.resolve() / "notes"
    notes.mkdir()
    (notes / "billing.md").write_text("A failed payment is retried 3 times before the order is cancelled.\n")
    (notes / "support.md").write_text("Tell customers that a failed payment is retried 3 times, a day apart.\n")
    with Services() as services:
        services.says = "A failed payment is retried 3 times."
        bridge = start_bridge(roots=[notes], config=f'[model]\nurl = "{services.url}/v1"')
        card = bridge.ask("search for how many times a failed payment is retried")
    assert (card["pages"], len(card["sources"])) == (3, 2)
    bridge.gesture("swipe_down")
    assert card["sources"][0]["path"] in " ".join(bridge.ask("open that file")["all_pages"])
