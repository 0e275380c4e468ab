"""Fits the weights and the gates of the evidence search to the questions in `fixtures/answers/fit/`.

It writes `bridge/evidence/retrieval/weights.json`. Projects are searched a few at a time, as a wearer's are. The first
run clones and embeds them; later runs reuse that, and what the models said.
"""

import json
import pickle
import random
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from types import SimpleNamespace

from bridge.evidence.detection import follow_ups
from bridge.evidence.retrieval import signals, weights
from bridge.evidence.retrieval.history import from_history
from bridge.evidence.retrieval.passages import lead_of
from bridge.evidence.retrieval.query import read_question
from bridge.evidence.retrieval.recall import Recall
from bridge.evidence.retrieval.signals import Focus
from bridge.evidence.retrieval.stages import READ, Stages, with_similarity
from bridge.language import ranker
from bridge.language.models import folder_of
from tests.benchmarks.answers_data import ANSWERS, Question, arguments, fingerprint, library_over, print_table, projects
from tests.fitting.linear import fit_chance, fit_choice

LIBRARIES = 6
# The share of its cards that each gate aims to get right. The labels miss some right answers, so the truth is higher.
PRECISION = {"asked": 0.84, "overheard": 0.88, "asked by words": 0.65, "overheard by words": 0.8}
# A passage with less than one chance in five is not worth reading, even when labelled as only the closest.
CLOSEST = 0.2


@dataclass(eq=False)
class Case:
    """One question, as it goes through the stages."""

    question: Question
    project: str | None
    """None for talk that is about no project."""
    fold: int
    keeper: object
    recall: Recall
    found: list
    is_alone: bool
    """Its project is a small folder, searched by itself. Such cases are easy, and only teach the gate."""
    field: list = field(default_factory=list)

    def is_right(self, contender):
        file, chunk = contender.entry.file, contender.entry.chunk
        if file.project != self.project:
            return False
        if (verdict := self.question.judged.get(fingerprint(chunk))) is not None:
            return verdict
        return self.question.is_answered_by(f"{lead_of(self.recall.query, chunk)}\n{file.cite} {chunk.dated or ''}")

    def labelled(self, contenders, signals_of=lambda each: each.signals):
        return (
            [(signals_of(each), self.is_right(each)) for each in contenders]
            if self.question.answers and not self.is_alone
            else []
        )

    def stages(self, fitted):
        return Stages(self.recall.query, fitted)


def cases_in(fold, group, keeper, talk):
    dice, names = random.Random(fold), [each.name for each in group]

    def case(question, text, project, remembered):
        recall = Recall(read_question(text, keeper.index, keeper.lexicon), keeper.index, Focus(None, remembered))
        return Case(
            question, project, fold, keeper, recall, recall.by_words() if recall.query.terms else [], len(group) == 1
        )

    for project in group:
        earlier = ""
        for question in project.questions:
            earlier = follow_ups.after(earlier, question.text) if question.kind == "followup" else question.text
            # Talk mostly stays on a project, but sometimes has only just come to it.
            remembered = dice.choices([project.name, None, dice.choice(names)], [89, 5, 6])[0]
            yield case(question, earlier, project.name, remembered)
    for text in talk:
        yield case(Question(text, "talk", (), {}), text, None, dice.choice([None, *names]))


@contextmanager
def remembering(models, path):
    """The models, giving again what they said in an earlier run."""
    said = pickle.loads(path.read_bytes()) if path.exists() else {}

    def cached(call):
        return lambda *given: said[given] if given in said else said.setdefault(given, call(*given))

    yield SimpleNamespace(
        embedder=SimpleNamespace(embed=cached(models.embedder.embed)),
        ranker=SimpleNamespace(relevance=cached(models.ranker.relevance)),
        reader=SimpleNamespace(read=cached(models.reader.read)),
    )
    path.write_bytes(pickle.dumps(said))


def fit_gate(cases, order):
    """The gate's weights, and each case's best chunk as (confidence, is_right, case), by weights that never saw it."""

    def standings(some, ordering):
        for case in some:
            for each in case.field:
                each.score = weights.weigh(ordering, each.signals)
            if case.field:
                best = max(case.field, key=lambda each: each.score)
                yield signals.of_standing(case.recall.query, best, case.field), case.is_right(best), case

    unseen = []
    for fold in range(LIBRARIES):
        others = [case for case in cases if case.fold != fold]
        unseen += standings([case for case in cases if case.fold == fold], order(others))
    judged = []
    for fold in range(LIBRARIES):
        gate = fit_chance([(each, right) for each, right, case in unseen if case.fold != fold], ridge=3)
        judged += [(weights.chance(gate, each), right, case) for each, right, case in unseen if case.fold == fold]
    return fit_chance([(each, right) for each, right, _ in unseen], ridge=3), judged


def bar_for(judged, precision):
    """The lowest confidence above which this share of the cards answer."""
    ordered = sorted(
        ((chance, right) for chance, right, case in judged if case.project and not case.is_alone), reverse=True
    )
    bar, right_so_far = 1.0, 0
    for count, (chance, right) in enumerate(ordered, 1):
        right_so_far += right
        if right_so_far / count >= precision:
            bar = chance
    return round(bar, 2)


def fit(cases, models):
    fitted = weights.Weights(bars={"closest": CLOSEST})
    answerable = [case for case in cases if case.question.answers and not case.is_alone]

    def report(stage, contenders_of):
        held = sum(any(map(case.is_right, contenders_of(case))) for case in answerable)
        print(f"an answer is {stage}: {held / len(answerable):.1%}", flush=True)

    fitted.words = fit_choice([case.labelled(case.found) for case in cases], ridge=1)
    for case in cases:
        case.field = case.stages(fitted).by_words(case.found)[:READ]
    fitted.words_gate, by_words = fit_gate(cases, lambda _: fitted.words)
    report("first by words", lambda case: case.field[:1])
    history = {case: from_history(case.recall.query, case.field, case.recall.focus) for case in cases}
    fitted.words = fit_choice([case.labelled(case.found + history[case]) for case in cases], ridge=1)
    near = {
        case: case.recall.by_meaning(
            models.embedder.embed(case.recall.query.text), case.keeper.indexer.sieve, case.found
        )
        for case in cases
    }
    report("gathered", lambda case: case.found + history[case] + near[case])
    fitted.meaning = fit_choice([case.labelled(near[case], with_similarity) for case in cases], ridge=1)
    for case in cases:
        case.field = case.stages(fitted).by_words(case.found + history[case])
    report("shortlisted by words", lambda case: case.field)
    for case in cases:
        case.field = case.stages(fitted).by_meaning(near[case], case.field)
        case.stages(fitted).rank(case.field, models)
    report("shortlisted", lambda case: case.field)
    shortlists = {case: case.labelled(case.field, lambda each: dict(each.signals)) for case in cases}
    fitted.ranked = fit_choice(shortlists.values(), ridge=2)
    for case in cases:
        case.field = case.stages(fitted).rank(case.field, models)
    report("first by the ranker", lambda case: case.field[:1])
    for case in cases:
        case.stages(fitted).read(case.field, models)
    report("read", lambda case: case.field)

    def order(some):
        """Those that are read are too few and too alike to fit everything on, so the reader only adds to it."""
        ranked = fit_choice([shortlists[case] for case in some], ridge=2)

        def reading(each):
            read = {name: value for name, value in each.signals.items() if "margin" in name or "span" in name}
            return read | {"ranked": weights.weigh(ranked, each.signals)}

        added = fit_choice([case.labelled(case.field, reading) for case in some], ridge=5)
        kept = added.pop("ranked")
        return {name: round(kept * weight, 2) for name, weight in ranked.items()} | added

    fitted.read = order(cases)
    fitted.gate, judged = fit_gate(cases, order)
    for name, precision in PRECISION.items():
        fitted.bars[name] = bar_for(by_words if "words" in name else judged, precision)
    # Overheard talk is read by the models only if its words give it some chance. That may lose one good card in thirty.
    wanted = {case for chance, right, case in judged if right and chance >= fitted.bars["overheard"]}
    chances = sorted(chance for chance, _, case in by_words if case in wanted)
    fitted.bars["worth reading"] = round(chances[len(chances) // 30], 3)
    rows = [("gate", "bar", "answerable answered", "cards that answer", "cards for talk")]
    for name, bar in {"none": 0, **fitted.bars}.items():
        shown = [
            (right, case)
            for chance, right, case in (by_words if "wor" in name else judged)
            if chance >= bar and not case.is_alone
        ]
        right, talk = sum(right for right, _ in shown), sum(not case.project for _, case in shown)
        rows.append((name, bar, f"{right / len(answerable):.1%}", f"{right / max(len(shown) - talk, 1):.1%}", talk))
    print_table(rows)
    return fitted, judged


def main():
    work = arguments(__doc__).parse_args().work.resolve()
    everything = sorted(projects(ANSWERS / "fit", work), key=lambda each: "notes" in each.root.parts)
    talk = (ANSWERS / "fit" / "talk.txt").read_text().splitlines()
    edition = folder_of(ranker.MODEL, ranker.CORRECTION).name
    with ExitStack() as opened:
        cases = []
        for fold in range(LIBRARIES):
            group = everything[fold::LIBRARIES]
            keeper = opened.enter_context(library_over([each.root for each in group], work / f"fit{fold}.db"))._keeper
            cases += cases_in(fold, group, keeper, talk[fold::LIBRARIES])
            # Some wearers have only one small folder, where little resembles a question by chance.
            for small in (each for each in group if "notes" in each.root.parts):
                alone = opened.enter_context(library_over([small.root], work / f"fit-{small.name}.db"))._keeper
                cases += cases_in(fold, [small], alone, talk[fold::24])
        fitted, judged = fit(cases, opened.enter_context(remembering(keeper.models, work / f"said-{edition}.pickle")))
        weights.PATH.write_text(json.dumps(asdict(fitted), indent=0) + "\n")
        return judged


if __name__ == "__main__":
    main()
