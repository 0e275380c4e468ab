"""A running fleet that records its changes, with waits for what tests need of it."""

from agents import Fleet, HostSpec
from agents.events import Stage
from agents.reading import load_rules
from tests.support.waiting import wait_for

LAST_STAGES = (Stage.FINISHED, Stage.REFUSED, Stage.CANCELLED, Stage.UNKNOWN)
PATIENCE_S = 45


class Sending:
    def __init__(self, fleet, target, text):
        self.steps = []
        self.delivery = fleet.send(target, text, self.steps.append)

    @property
    def stages(self):
        return [step.stage for step in self.steps]

    def reaches(self, stage):
        wait_for(lambda: {stage, *LAST_STAGES} & set(self.stages), PATIENCE_S, lambda: f"{stage} after {self.steps}")
        assert stage in self.stages, self.steps[-1]
        return self.steps[self.stages.index(stage)]

    def outcome(self):
        wait_for(lambda: set(LAST_STAGES) & set(self.stages), PATIENCE_S, lambda: f"an end after {self.steps}")
        return self.steps[-1]

    def reply(self):
        return self.reaches(Stage.FINISHED).agent.reading.reply


class WatchedFleet(Fleet):
    def __init__(self, tmux, *other_hosts, rulebook=None, **spec):
        super().__init__([HostSpec(socket=tmux.socket, **spec), *other_hosts], rulebook or load_rules())
        self.changes = []
        self.subscribe(self.changes.append)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.close()

    def sees(self, pane, condition=lambda reading: True, host=""):
        """The pane's agent, once the watcher has by itself seen its reading meet the condition."""

        def found():
            return [one for one in self.agents() if (one.target.host, one.target.pane_id) == (host, pane)]

        return wait_for(lambda: next((one for one in found() if condition(one.reading)), None), PATIENCE_S, found)

    def ready(self, pane, host=""):
        return self.sees(pane, lambda reading: reading.has_input_box and not reading.busy, host)

    def at_dialog(self, pane, host=""):
        return self.sees(pane, lambda reading: reading.dialog and reading.dialog.options, host)

    def tell(self, agent, text):
        return Sending(self, agent.target, text)
