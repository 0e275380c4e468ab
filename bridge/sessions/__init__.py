"""Who may do what, and the record of what was done."""

from bridge.sessions.authority import BRIDGE, OWNER, Action, Caller, Scope
from bridge.sessions.database import Database, DatabaseError
from bridge.sessions.journal import Entry, Event, Journal
from bridge.sessions.policy import Consent, Forbidden, Phase, Policy, Purpose, Refusal, Role, Session, Unknown, new_id
from bridge.sessions.shelf import Shelf
