"""The factory: the one place where the parts are made and wired together.

Words take one way through, whichever door they came in by:

    audio -> Talking -+-> Dispatcher -+-> AgentSide ----+-> (Proposer) -> Display -> answer files, Lenses
    text, Controls ---+               +-> EvidenceSide -+

The `Dispatcher` authorizes and parses them, and calls the handler that `Bridge` lists for the command. Meeting
speech goes from `Capture` to `Conversation` instead, so that it can never become a command.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial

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
from bridge.commands.dispatch import AnswerLatest, Dispatcher, SimpleVerbs, Verbs
from bridge.commands.erasure import Erasure
from bridge.commands.meeting.briefing import Briefing
from bridge.commands.meeting.capture import Capture
from bridge.commands.meeting.conversation import Conversation
from bridge.commands.meeting.coverage import Coverage
from bridge.commands.meeting.offers import Offers
from bridge.commands.meeting.rehearsal import Rehearsal
from bridge.commands.meeting.review import Review
from bridge.commands.model import Simple
from bridge.commands.stalls import Stalls
from bridge.commands.talking import Talking
from bridge.commands.traces import Traces
from bridge.commands.turns import Turns
from bridge.commands.verbs.asking import Asking
from bridge.commands.verbs.brain import Brain
from bridge.commands.verbs.checking import Checking
from bridge.commands.verbs.dialogs import Dialogs
from bridge.commands.verbs.following_up import FollowingUp
from bridge.commands.verbs.guessing import Guessing
from bridge.commands.verbs.handing_over import HandingOver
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
from bridge.integrations.memory import MemoryService
from bridge.sessions.authority import BRIDGE, Turn
from bridge.sessions.database import Database
from bridge.sessions.devices import DeviceKind, Devices
from bridge.sessions.journal import Journal
from bridge.sessions.lifecycle import Sessions
from bridge.sessions.policy import Policy, Purpose
from bridge.sessions.proposals import Proposals
from bridge.speech.worker import Speech

SWEEP_S = 2


class Core:
    """What every feature stands on: the record, the HUD, and the running of turns and proposals."""

    def __init__(self, settings: Settings, home: Home, database: Database) -> None:
        self.database = database
        self.journal = Journal(database)
        self.sessions = sessions = Sessions(database, self.journal)
        self.devices = Devices(database, home.owner_token())
        self.store = CardStore(database, home.answers)
        self.traces = Traces(self.journal)
        has_glasses = any(device.kind is DeviceKind.APP for device in self.devices.all())
        self.display = display = Display(
            self.store, sessions, is_stale=self.traces.is_stale, expects_reader=has_glasses
        )
        self.lenses = Lenses(display, self.store, sessions)
        self.scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        self.turns = Turns(database, sessions, display)
        self.proposer = Proposer(Proposals(sessions), sessions, self.turns, display, self.scheduler)
        self.choosing = Choosing(sessions, self.turns, display)
        self.phrasing = Phrasing(settings.model, sessions, self.turns, display)
        self.paging = Paging(display, sessions, database)


class AgentSide:
    """The fleet, its verbs and its alerts."""

    def __init__(self, settings: Settings, home: Home, core: Core) -> None:
        sessions, turns, proposer, display = core.sessions, core.turns, core.proposer, core.display
        agents, rulebook = settings.agents, load_rules(home.rules)
        self.fleet = fleet = Fleet(_hosts(settings), rulebook)
        self.directory = directory = Directory(
            fleet, agents, tuple(rulebook.names), sessions, display, core.store, proposer
        )
        self.attention = attention = Attention(core.database, core.phrasing, sessions, display)
        self.watching = watching = Watching(
            fleet, directory, attention, core.scheduler, sessions, core.database, turns, display
        )
        self.sending = sending = Sending(
            fleet, directory, proposer, attention, watching, sessions, core.database, turns, display
        )
        self.dialogs = dialogs = Dialogs(fleet, directory, proposer, sending, attention, turns, display, core.lenses)
        self.checking = checking = Checking(fleet, directory, dialogs, attention, sessions, turns, display)
        self.running = Running(fleet, agents, directory, proposer, attention, sending, sessions, turns, display)
        self.guessing = Guessing(core.phrasing, fleet, checking, sending, proposer, sessions, display)
        self.brain = None
        if agents.brain:
            language, answer_file = settings.speech.language, home.answers / "brain.txt"
            self.brain = Brain(
                agents.brain, language, answer_file, directory, sending, proposer, attention, core.scheduler, display
            )
        alerts = Alerts(fleet, attention, dialogs, watching, display)
        stalls = Stalls(agents.stall_after_s, fleet, attention, watching, display)
        for watcher in (alerts, watching, stalls):
            fleet.subscribe(watcher.on_change)
            core.scheduler.add_job(watcher.sweep, "interval", seconds=SWEEP_S)


class EvidenceSide:
    """The library, the sessions that listen, and what is done with what they hear."""

    def __init__(self, settings: Settings, home: Home, core: Core, agents: AgentSide, speech: Speech) -> None:
        sessions, journal, proposer, display = core.sessions, core.journal, core.proposer, core.display
        roots, memory_url = [*settings.evidence.roots, home.facts], settings.evidence.memory_url
        self.library = library = Library(
            roots,
            home.index,
            should_yield=lambda: speech.busy,
            memory=MemoryService(memory_url) if memory_url else None,
            private=home.own_paths(),
            facts=home.facts,
        )
        library.on_removed(Erasure(home.facts, core.database, core.traces, journal, core.store, display).of_files)
        self.facts = Facts(home.facts, library)
        self.briefing = briefing = Briefing(library, sessions, core.database, display)
        self.searching = searching = Searching(
            library, core.traces, briefing, core.phrasing, proposer, sessions, core.turns, display
        )
        self.rehearsal = rehearsal = Rehearsal(briefing, sessions, display, core.lenses)
        self.conversation = conversation = Conversation(
            searching, briefing, rehearsal.without_own_voice, sessions, core.turns, display
        )
        self.coverage = coverage = Coverage(sessions, core.database, display)
        self.meetings = meetings = Meetings(sessions, rehearsal, core.store, display, core.lenses)
        self.capture = Capture(speech, library, conversation, meetings, sessions, core.lenses)
        self.review = Review(
            settings.sessions.keep_days, searching, coverage, sessions, core.database, journal, core.store, display
        )
        self.web = WebSearching(settings.web, searching, proposer, sessions, display)
        self.remembering = Remembering(self.facts, conversation, proposer, sessions, journal, display)
        self.following_up = FollowingUp(
            settings.actions.editor, agents.fleet, searching, conversation, proposer, sessions, display
        )
        self.handing_over = HandingOver(
            searching, agents.directory, agents.sending, agents.attention, sessions, display
        )

        conversation.subscribe(rehearsal.hear)
        conversation.subscribe(coverage.hear)
        if settings.actions.offer:
            conversation.subscribe(Offers(self.remembering, self.following_up, library, sessions).hear)
        core.scheduler.add_job(self.capture.sweep, "interval", seconds=SWEEP_S)
        core.scheduler.add_job(self.review.sweep, "interval", hours=1, next_run_time=datetime.now(UTC))


class Bridge:
    """Both sides, and the ways in that they share: words, audio, gestures and other tools."""

    def __init__(self, settings: Settings, home: Home, database: Database) -> None:
        self.settings = settings
        self.speech = Speech(settings.speech)
        self.core = core = Core(settings, home, database)
        self.agents = agents = AgentSide(settings, home, core)
        self.evidence = evidence = EvidenceSide(settings, home, core, agents, self.speech)

        sessions, turns, display, lenses = core.sessions, core.turns, core.display, core.lenses
        directory, choosing = agents.directory, core.choosing
        self.asking = Asking(sessions, display)
        self.tools = Tools(settings.mcp, settings.tools, core.proposer, sessions, turns, display)
        self._loose_words = LooseWords(
            directory, agents.sending, evidence.searching, self.tools, agents.guessing, agents.brain, turns, display
        )

        self.dispatcher = dispatcher = Dispatcher(
            self._verbs(), self._simple_verbs(), directory, choosing, sessions, turns, display
        )
        self.talking = Talking(
            self.speech, directory, dispatcher, choosing, core.proposer, sessions, turns, display, lenses
        )
        gestures = Gestures(display, lenses, core.store)
        self.controls = Controls(gestures, choosing, dispatcher, self.talking, sessions, display, lenses)
        self.chat = Chat(dispatcher, directory, choosing, display)

    def load_models(self) -> None:
        """They load in the background, and slow whatever is still starting. So call this last."""
        self.agents.fleet.await_first_scan(timeout_s=1)
        self.speech.start()
        if self.settings.evidence.roots or self.evidence.facts.all():
            self.evidence.library.start()
        else:
            self.evidence.library.discard_index()

    def _verbs(self) -> Verbs:
        agents, evidence, sessions = self.agents, self.evidence, self.core.sessions
        taps = {Purpose.REHEARSAL: evidence.rehearsal.tap, Purpose.INTERVIEWER_ASSIST: evidence.coverage.suggest_next}
        return {
            model.Check: agents.checking.check,
            model.Send: agents.sending.send,
            model.Approve: agents.dialogs.respond,
            model.Deny: agents.dialogs.respond,
            model.Answer: agents.dialogs.respond,
            model.Interrupt: agents.running.interrupt,
            model.Start: agents.running.start,
            model.Watch: agents.watching.watch,
            model.Unwatch: agents.watching.unwatch,
            model.StartSession: lambda turn, said: evidence.meetings.start(turn, Policy.freeze(Purpose(said.purpose))),
            AnswerLatest: lambda turn, _: taps.get(sessions.current.purpose, evidence.conversation.answer_latest)(turn),
            model.Search: lambda turn, said: evidence.searching.ask(turn, said.query),
            model.WebSearch: evidence.web.propose,
            model.Remember: lambda turn, said: evidence.remembering.remember(turn, said.fact),
            model.Forget: evidence.remembering.forget,
            model.Recall: evidence.remembering.recall,
            model.FactCheck: lambda turn, said: evidence.following_up.fact_check(turn, said.claim),
            model.HandOver: evidence.handing_over.hand_over,
            model.FreeWords: self._loose_words.route,
        }

    def _simple_verbs(self) -> SimpleVerbs:
        paging, evidence, loose_words = self.core.paging, self.evidence, self._loose_words
        return {
            Simple.FLEET: self.agents.checking.fleet,
            Simple.MORE: partial(paging.turn_page, step=1),
            Simple.BACK: partial(paging.turn_page, step=-1),
            Simple.AGAIN: partial(paging.turn_page, step=0),
            Simple.HELP: paging.help,
            Simple.QUIET: partial(paging.set_quiet, quiet=True),
            Simple.UNQUIET: partial(paging.set_quiet, quiet=False),
            Simple.PAUSE_SESSION: evidence.meetings.pause,
            Simple.RESUME_SESSION: evidence.meetings.resume,
            Simple.STOP_SESSION: evidence.meetings.stop,
            Simple.FACTS: evidence.remembering.list_facts,
            Simple.OPEN_SOURCE: evidence.following_up.open_source,
            Simple.NEXT_QUESTION: evidence.rehearsal.next_question,
            Simple.COVERAGE: evidence.coverage.show,
            # These get this far only if no card with choices took them.
            Simple.YES: partial(loose_words.yes_or_no, word="yes"),
            Simple.NO: partial(loose_words.yes_or_no, word="no"),
            Simple.CONFIRM: partial(loose_words.yes_or_no, word="yes", only_if_asked=True),
            Simple.CANCEL: loose_words.cancel,
            Simple.LATER: loose_words.later,
        }


@contextmanager
def open_bridge(settings: Settings, home: Home) -> Iterator[Bridge]:
    """Run a bridge for the length of the block. It is ready for text at once."""
    with closing(Database(home.database)) as database, ExitStack() as running:
        bridge = Bridge(settings, home, database)
        core, agents, evidence = bridge.core, bridge.agents, bridge.evidence
        if database.set_aside:
            text = f"The database was damaged and is kept as {database.set_aside.name}. Pair your devices again."
            core.display.publish(wording.error(Turn(BRIDGE), text))
        agents.sending.recover()
        core.turns.recover(core.store, agents.watching.turns())

        # They stop in reverse: first whatever makes work, last whatever that work needs.
        for part in (evidence.library, core.turns, evidence.conversation, core.display, bridge.speech):
            running.callback(part.close)
        stopped = threading.Event()
        for stop in (
            evidence.capture.close,
            agents.fleet.close,
            agents.sending.close,
            core.scheduler.shutdown,
            stopped.set,
        ):
            running.callback(stop)

        core.scheduler.start()
        for work in (core.display.run, sanitize.warm_up, lambda: keep_on_time(core.scheduler, stopped)):
            threading.Thread(target=work, daemon=True).start()
        agents.fleet.start()
        yield bridge


def _hosts(settings: Settings) -> list[HostSpec]:
    socket = settings.tmux.socket
    here = HostSpec(socket=str(socket) if socket else None, sessions=tuple(settings.tmux.sessions))
    return [here] + [
        HostSpec(name, host.ssh, tuple(host.ssh_options), host.socket, tuple(host.sessions))
        for name, host in settings.hosts.items()
    ]
