"""The factory: the one place where the parts are made and wired together."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler

import sanitize
from agents.fleet import Fleet, HostSpec
from agents.reading import load_rules
from bridge.commands import model
from bridge.commands.alerts import Alerts
from bridge.commands.attention import Attention
from bridge.commands.chat import Chat
from bridge.commands.choosing import Choosing
from bridge.commands.clock import keep_on_time
from bridge.commands.controls import Controls
from bridge.commands.decisions import Proposer
from bridge.commands.directory import Directory
from bridge.commands.dispatch import AnswerLatest, Dispatcher, Handlers
from bridge.commands.meeting.briefing import Briefing
from bridge.commands.meeting.capture import Capture
from bridge.commands.meeting.conversation import Conversation
from bridge.commands.meeting.coverage import Coverage
from bridge.commands.meeting.offers import Offers
from bridge.commands.meeting.rehearsal import Rehearsal
from bridge.commands.meeting.review import Review
from bridge.commands.model import Simple
from bridge.commands.talking import Talking
from bridge.commands.turns import Turns
from bridge.commands.verbs.asking import Asking
from bridge.commands.verbs.brain import Brain
from bridge.commands.verbs.checking import Checking
from bridge.commands.verbs.dialogs import Dialogs
from bridge.commands.verbs.following_up import FollowingUp
from bridge.commands.verbs.guessing import Guessing
from bridge.commands.verbs.loose_words import LooseWords
from bridge.commands.verbs.meetings import Meetings
from bridge.commands.verbs.paging import Paging
from bridge.commands.verbs.phrasing import Phrasing
from bridge.commands.verbs.remembering import Remembering
from bridge.commands.verbs.running import Running
from bridge.commands.verbs.searching import Searching
from bridge.commands.verbs.sending import Sending
from bridge.commands.verbs.tools import Tools
from bridge.commands.verbs.watching import Watching
from bridge.commands.verbs.web_search import WebSearching
from bridge.config import Settings
from bridge.evidence.facts import Facts
from bridge.evidence.library import Library
from bridge.home import Home
from bridge.hud import wording
from bridge.hud.display import Display
from bridge.hud.gestures import Gestures
from bridge.hud.lenses import Lenses
from bridge.hud.store import CardStore
from bridge.sessions.authority import BRIDGE, Turn
from bridge.sessions.database import Database
from bridge.sessions.devices import DeviceKind, Devices
from bridge.sessions.journal import Journal
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Policy, Purpose
from bridge.sessions.proposals import Proposals
from bridge.speech.worker import Speech

SWEEP_S = 2


@dataclass(frozen=True)
class Bridge:
    """The parts that the doors call."""

    settings: Settings
    devices: Devices
    sessions: Sessions
    journal: Journal
    fleet: Fleet
    speech: Speech
    display: Display
    lenses: Lenses
    directory: Directory
    dispatcher: Dispatcher
    choosing: Choosing
    controls: Controls
    talking: Talking
    chat: Chat
    paging: Paging
    meetings: Meetings
    library: Library
    searching: Searching
    briefing: Briefing
    conversation: Conversation
    capture: Capture
    asking: Asking
    tools: Tools
    rehearsal: Rehearsal
    coverage: Coverage
    review: Review
    facts: Facts


@contextmanager
def open_bridge(settings: Settings, home: Home) -> Iterator[Bridge]:
    """Run a bridge for the length of the block. It is ready for text at once; models load in the background."""
    with ExitStack() as closing:
        rulebook = load_rules(home.rules)
        fleet = Fleet(_hosts(settings), rulebook)
        speech = Speech(settings.speech)
        roots, memory_url = [*settings.evidence.roots, home.facts], settings.evidence.memory_url
        library = Library(roots, home.index, should_yield=lambda: speech.busy, memory_url=memory_url)
        facts = Facts(home.facts, library)
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})

        database = Database(home.database)
        closing.callback(database.close)
        journal = Journal(database)
        sessions = Sessions(database, journal)
        devices = Devices(database, home.owner_token())

        store = CardStore(database, home.answers)
        display = Display(store, sessions)
        display.expects_reader = any(device.kind is DeviceKind.APP for device in devices.all())
        lenses = Lenses(display, store, sessions)

        turns = Turns(database, display)
        proposer = Proposer(Proposals(sessions, journal), sessions, turns, display, scheduler)
        choosing = Choosing(turns, display)
        directory = Directory(fleet, settings.agents, tuple(rulebook.names), sessions, display, store, proposer)
        phrasing = Phrasing(settings.model, sessions, journal, turns, display)
        attention = Attention(database, phrasing, sessions, display)
        stall_after_s = settings.agents.stall_after_s
        watching = Watching(fleet, directory, attention, scheduler, sessions, database, turns, display, stall_after_s)
        sending = Sending(fleet, directory, proposer, attention, watching, sessions, database, display)
        dialogs = Dialogs(fleet, directory, proposer, sending, attention, turns, display, lenses)
        alerts = Alerts(fleet, attention, dialogs, watching, display)
        checking = Checking(fleet, directory, dialogs, attention, sessions, turns, display)
        running = Running(fleet, settings.agents, directory, proposer, sessions, turns, display)
        paging = Paging(display, sessions, database)
        briefing = Briefing(library, sessions, database, display)
        searching = Searching(library, briefing, phrasing, proposer, sessions, journal, turns, display)
        conversation = Conversation(searching, briefing, sessions, turns, display)
        rehearsal = Rehearsal(briefing, sessions, display, lenses)
        meetings = Meetings(sessions, rehearsal, store, display, lenses)
        coverage = Coverage(sessions, database, display)
        review = Review(settings.sessions.keep_days, searching, coverage, sessions, journal, store, display)
        remembering = Remembering(facts, conversation, proposer, sessions, journal, display)
        following_up = FollowingUp(
            settings.actions.editor,
            fleet,
            directory,
            sending,
            attention,
            searching,
            conversation,
            proposer,
            sessions,
            display,
        )
        conversation.without_own_voice = rehearsal.without_own_voice
        conversation.subscribe(rehearsal.hear)
        conversation.subscribe(coverage.hear)
        if settings.actions.offer:
            conversation.subscribe(Offers(remembering, following_up, library, sessions).hear)
        taps = {Purpose.REHEARSAL: rehearsal.tap, Purpose.INTERVIEWER_ASSIST: coverage.suggest_next}
        capture = Capture(speech, library, conversation, meetings, sessions, lenses)
        web = WebSearching(settings.web, searching, proposer, sessions, journal, display)
        tools = Tools(settings.mcp, settings.tools, proposer, sessions, journal, turns, display)
        guessing = Guessing(phrasing, fleet, checking, sending, proposer, sessions, display)
        brain = None
        if name := settings.agents.brain:
            brain = Brain(
                name,
                settings.speech.language,
                home.answers / "brain.txt",
                directory,
                sending,
                attention,
                scheduler,
                display,
            )
        loose_words = LooseWords(directory, sending, searching, tools, guessing, brain, turns, display)

        handlers: Handlers = {
            model.Check: checking.check,
            Simple.FLEET: lambda turn, _: checking.fleet(turn),
            model.Send: sending.send,
            model.Approve: dialogs.respond,
            model.Deny: dialogs.respond,
            model.Answer: dialogs.respond,
            model.Interrupt: running.interrupt,
            model.Start: running.start,
            model.Watch: watching.watch,
            model.Unwatch: watching.unwatch,
            Simple.MORE: lambda turn, _: paging.turn_page(turn, 1),
            Simple.BACK: lambda turn, _: paging.turn_page(turn, -1),
            Simple.AGAIN: lambda turn, _: paging.turn_page(turn, 0),
            Simple.HELP: lambda turn, _: paging.help(turn),
            Simple.QUIET: lambda turn, _: paging.set_quiet(turn, True),
            Simple.UNQUIET: lambda turn, _: paging.set_quiet(turn, False),
            model.FreeWords: loose_words.route,
            **dict.fromkeys((Simple.YES, Simple.NO, Simple.CONFIRM), loose_words.yes_or_no),
            **dict.fromkeys((Simple.CANCEL, Simple.LATER), loose_words.cancel),
            model.StartSession: lambda turn, command: meetings.start(turn, Policy.freeze(Purpose(command.purpose))),
            model.Search: lambda turn, command: searching.ask(turn, command.query),
            model.WebSearch: web.propose,
            AnswerLatest: lambda turn, _: taps.get(sessions.current.purpose, conversation.answer_latest)(turn),
            model.Remember: lambda turn, command: remembering.remember(turn, command.fact),
            model.Forget: remembering.forget,
            Simple.FACTS: lambda turn, _: remembering.list_facts(turn),
            model.Recall: remembering.recall,
            model.FactCheck: lambda turn, command: following_up.fact_check(turn, command.claim),
            Simple.OPEN_SOURCE: lambda turn, _: following_up.open_source(turn),
            model.HandOver: following_up.hand_over,
            Simple.NEXT_QUESTION: lambda turn, _: rehearsal.next_question(turn),
            Simple.COVERAGE: lambda turn, _: coverage.show(turn),
            Simple.PAUSE_SESSION: lambda turn, _: meetings.pause(turn),
            Simple.RESUME_SESSION: lambda turn, _: meetings.resume(turn),
            Simple.STOP_SESSION: lambda turn, _: meetings.stop(turn),
        }
        dispatcher = Dispatcher(handlers, directory, choosing, sessions, turns, display)
        talking = Talking(speech, directory, dispatcher, choosing, sessions, turns, display, lenses)
        controls = Controls(Gestures(display, lenses, store), choosing, dispatcher, talking, sessions, display, lenses)

        if database.set_aside:
            text = f"The database was damaged and is kept as {database.set_aside.name}. Pair your devices again."
            display.publish(wording.error(Turn(BRIDGE), text))
        sending.recover()
        turns.recover(store, watching.turns())
        fleet.subscribe(alerts.on_change)
        fleet.subscribe(watching.on_change)
        for sweep in (alerts.sweep, watching.sweep, capture.sweep):
            scheduler.add_job(sweep, "interval", seconds=SWEEP_S)
        scheduler.add_job(review.sweep, "interval", hours=1, next_run_time=datetime.now(UTC))
        threading.Thread(target=display.run, name="display", daemon=True).start()
        threading.Thread(target=sanitize.warm_up, name="secret-scanner", daemon=True).start()
        for close in (
            library.close,
            turns.close,
            conversation.close,
            display.close,
            speech.close,
            capture.close,
            fleet.close,
            sending.close,
            scheduler.shutdown,
        ):
            closing.callback(close)
        scheduler.start()
        stopped = threading.Event()
        closing.callback(stopped.set)
        threading.Thread(target=keep_on_time, args=(scheduler, stopped), name="clock", daemon=True).start()
        fleet.start()
        speech.start()
        if settings.evidence.roots or facts.all():
            library.start()

        yield Bridge(
            settings=settings,
            devices=devices,
            sessions=sessions,
            journal=journal,
            fleet=fleet,
            speech=speech,
            display=display,
            lenses=lenses,
            directory=directory,
            dispatcher=dispatcher,
            choosing=choosing,
            controls=controls,
            talking=talking,
            chat=Chat(dispatcher, directory, choosing, display),
            paging=paging,
            meetings=meetings,
            library=library,
            searching=searching,
            briefing=briefing,
            conversation=conversation,
            capture=capture,
            asking=Asking(sessions, display),
            tools=tools,
            rehearsal=rehearsal,
            coverage=coverage,
            review=review,
            facts=facts,
        )


def _hosts(settings: Settings) -> list[HostSpec]:
    socket = settings.tmux.socket
    here = HostSpec(socket=str(socket) if socket else None, sessions=tuple(settings.tmux.sessions))
    return [here] + [
        HostSpec(name, host.ssh, tuple(host.ssh_options), host.socket, tuple(host.sessions))
        for name, host in settings.hosts.items()
    ]
