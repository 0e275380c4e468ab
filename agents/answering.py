"""Answering a dialog and interrupting a turn. Keys go one at a time, and the pane is read again after each."""

import time
from collections.abc import Callable

from agents.binding import Binding
from agents.debouncer import letters
from agents.events import DialogGone, FleetError
from agents.input_rules import fault_in_text
from agents.model import Agent, Dialog, DialogKind, Listener, Option
from agents.pane import Sight
from agents.pane_writer import PaneWriter, shows, text_on
from agents.reading.job import PLAIN

# More than any menu or "BSpace, y, e, s, Enter" needs.
MOST_KEYS = 24
# Claude ignores keys for about 0.15 s after a dialog opens, to protect a person who was typing.
DEAF_S = 0.35
# A job that reads a single key has moved on within this time, so it is not sent the Enter.
SINGLE_KEY_S = 0.15
# A program that waits for a line has read it within this time, even on a loaded machine.
LINE_TAKEN_S = 0.3
# Time for a CLI to show that the first key was enough. Gemini CLI often ignores a second Escape 0.4 s after the first.
SECOND_INTERRUPT_S = 0.7


def answer(writer: PaneWriter, dialog_id: str, option_id: str) -> Agent:
    def option(dialog: Dialog) -> Option:
        if found := next((one for one in dialog.options if one.id == option_id), None):
            return found
        raise FleetError(f"its dialog offers no {option_id}")

    def see_option_change(before: Option) -> Sight:
        return _see_effect(writer, dialog_id, lambda _, now: option(now) != before)

    # Refuse an unknown option before any draft is touched.
    option(_at_dialog(writer, dialog_id)[1])
    sight, dialog = _free_the_keyboard(writer, dialog_id)
    for _ in range(MOST_KEYS):
        chosen = option(dialog)
        writer.press(sight, chosen.keys[0])
        listener = sight.frame.screen.listener
        if len(chosen.keys) == 1:
            if listener is Listener.PERHAPS:
                _take_back_if_unread(writer, sight)
            if dialog.multi_select and option_id.isdigit():
                see_option_change(chosen)
            else:
                _see_it_close(writer, dialog_id, sight)
            break
        if dialog.kind is DialogKind.YES_NO:
            time.sleep(SINGLE_KEY_S)
        sight = see_option_change(chosen)
        had_its_key = listener is Listener.KEYS and sight.frame.screen.listener is not Listener.KEYS
        if had_its_key or sight.agent.dialog_id != dialog_id or not sight.reading.dialog:
            break
        dialog = sight.reading.dialog
    else:
        raise FleetError("its dialog did not follow the keys")
    return writer.restore_draft().agent


def answer_in_words(writer: PaneWriter, dialog_id: str, words: str) -> Agent:
    if fault := fault_in_text(words):
        raise FleetError(fault)
    if not _at_dialog(writer, dialog_id)[1].takes_words:
        raise FleetError("its question takes no answer in words")
    sight = _reach_text_field(writer, dialog_id)
    # The field is one line.
    words, rules = " ".join(words.split()), writer.rules(sight.reading)
    ending = letters(words)[-20:] or words
    times_shown = _count(ending, sight)
    writer.paste(sight, words)

    def landed(later: Sight) -> bool:
        in_field = _count(ending, later) > times_shown or shows(later, rules.folded_paste)
        return in_field and _same_question(later, sight)

    if writer.watch(landed):
        time.sleep(rules.before_enter_s)
    if not landed(typed := writer.steady()):
        raise FleetError("the words were not seen in its dialog, so Enter was not pressed")
    writer.press(typed, "Enter")
    _see_it_close(writer, typed.agent.dialog_id, typed)
    return writer.restore_draft().agent


def interrupt(writer: PaneWriter, binding: Binding) -> Agent:
    with writer.only_for(binding, same_turn=True):
        return _interrupt(writer, binding)


def _interrupt(writer: PaneWriter, binding: Binding) -> Agent:
    first = writer.steady()
    before, rules = first.reading, writer.rules(first.reading)
    if not (before.busy or before.still_runs):
        raise FleetError("it waits at a dialog" if before.dialog else "it is not working")
    if before.unstoppable:
        raise FleetError(before.unstoppable)
    if not rules.interrupt_key:
        raise FleetError(f"no key is known that interrupts {before.cli}")

    def stopped(sight: Sight) -> bool:
        next_began = (before.queued and not sight.reading.queued) or sight.frame.screen.command != command
        if next_began or not (sight.reading.busy or sight.reading.still_runs):
            return True
        return before.cli == PLAIN and bool(binding.breach(writer.host, sight, same_turn=True))

    command = first.frame.screen.command
    writer.press(first, rules.interrupt_key)
    # A blind second Escape could clear a draft or deny a dialog.
    if shows(first, rules.takes_first_interrupt) and writer.watch(
        lambda sight: stopped(sight) or not shows(sight, rules.takes_first_interrupt)
    ):
        writer.watch(stopped, SECOND_INTERRUPT_S)
        if not stopped(sight := writer.read()):
            writer.press(sight, rules.interrupt_key)
    if not writer.watch(lambda sight: stopped(sight) and sight.settled):
        raise FleetError("it was told to stop, and is still working")
    return writer.steady().agent


def _at_dialog(writer: PaneWriter, dialog_id: str) -> tuple[Sight, Dialog]:
    sight = writer.steady()
    if sight.agent.dialog_id == dialog_id and sight.dialog_age_s < DEAF_S:
        time.sleep(DEAF_S - sight.dialog_age_s)
        sight = writer.steady()
    if not (sight.settled and sight.reading.dialog and sight.agent.dialog_id == dialog_id):
        raise DialogGone("that dialog is no longer open")
    return sight, sight.reading.dialog


def _free_the_keyboard(writer: PaneWriter, dialog_id: str) -> tuple[Sight, Dialog]:
    """Stash any draft first: Claude can show a dialog above a draft, and then keys go to the draft."""
    sight, _ = _at_dialog(writer, dialog_id)
    if sight.reading.draft and sight.reading.cli != PLAIN:
        writer.stash_draft(sight)
    not_listening = writer.rules(sight.reading).not_listening
    if not writer.watch(lambda later: not shows(later, not_listening)):
        raise FleetError("its dialog takes no keys while someone is typing")
    return _at_dialog(writer, dialog_id)


def _take_back_if_unread(writer: PaneWriter, sight: Sight) -> None:
    time.sleep(LINE_TAKEN_S)
    if writer.host.machine.keyboard("discard", sight.frame.terminal):
        raise FleetError("nothing read the answer, so it was taken back")


def _reach_text_field(writer: PaneWriter, dialog_id: str) -> Sight:
    sight, dialog = _free_the_keyboard(writer, dialog_id)
    for _ in range(MOST_KEYS):
        if not (keys := dialog.words_keys):
            break
        writer.press(sight, keys[0])
        _see_effect(writer, dialog_id, lambda _, now: now.words_keys != keys)
        sight, dialog = _at_dialog(writer, dialog_id)
    if dialog.words_keys or not dialog.takes_words:
        raise FleetError("its dialog did not follow the keys")
    opened = writer.rules(sight.reading).words_open
    if opened and not shows(sight, opened):
        writer.press(sight, "Enter")
        if not (field := writer.watch(lambda later: shows(later, opened) and _same_question(later, sight))):
            raise FleetError("its dialog opened no text field")
        return field
    return sight


def _see_effect(writer: PaneWriter, dialog_id: str, changed: Callable[[Sight, Dialog], bool]) -> Sight:

    def seen(sight: Sight) -> bool:
        dialog = sight.reading.dialog
        return sight.settled and (not dialog or sight.agent.dialog_id != dialog_id or changed(sight, dialog))

    if not (sight := writer.watch(seen)):
        raise FleetError("a key was pressed once, and its dialog did not react")
    return sight


def _see_it_close(writer: PaneWriter, dialog_id: str, before: Sight) -> None:
    """Wait for the dialog to close. If it shows again with other text on screen, that is a new, identical dialog."""
    words = _words_on(before)
    _see_effect(writer, dialog_id, lambda later, _: _words_on(later) != words)
    writer.host.retire_dialog(writer.target, dialog_id)


def _words_on(sight: Sight) -> str:
    return "".join(filter(str.isalpha, text_on(sight)))


def _count(ending: str, sight: Sight) -> int:
    return (letters(text_on(sight)) if ending.isalnum() else text_on(sight)).count(ending)


def _same_question(later: Sight, earlier: Sight) -> bool:
    """Compare only the kind and the prompt, since the words being typed can look like one more option."""
    now, then = later.reading.dialog, earlier.reading.dialog
    return bool(now and then and (now.kind, now.prompt) == (then.kind, then.prompt))
