"""The ways to speak about agents."""

import re
from dataclasses import replace

from bridge.features.fleet import keywords
from bridge.features.fleet.commands import (
    Approve,
    Check,
    Deny,
    HandOver,
    Interrupt,
    Overview,
    Send,
    Start,
    Topic,
    Unwatch,
    UnwatchAll,
    Watch,
)
from bridge.intent import Answer, Form, Phrasebook, Rule
from bridge.intent.words import QUESTION_WORDS

_QUESTION = re.compile(r"^(?:what|where|which|who|why|how|is|are|does|(?:do|did|can) we|when (?:is|do))\b|\?$", re.I)

PARTS = {
    "agents": "[the | my] [running | active] (agents | agent s | sessions | fleet | jobs)",
    "all": "everyone | everybody | everything | all [of] <agents> | <agents> | all",
    "anybody": "anyone | anybody | anything | any agent | any agents | someone",
    "halt": "stop | pause | interrupt | halt | abort",
    "stop_key": "escape | (control | ctrl) c",
    "him": "it | him | her | them",
    "saying": "saying | that says | (telling | asking | and (tell | ask) | to (tell | ask)) <him> | and say",
    "visit": "(switch | go | jump) [over] to | check [in] on | open | ping | message",
    "doing": "doing | up to | up too | up 2 | working on | busy with | stuck on | waiting (for | on)",
    "faring": "doing | going | getting (on | along) | coming [along | on] | progressing | looking | holding up",
    "done": "done | finished | ready | complete | completed | through | idle | free | over",
    "state": """
        <done> | running | working | going | busy | stuck | blocked | waiting [for me | on me] | alive | ok | okay
    """,
    "finishes": """
        <is> <done> | [has | s] (finished | completed) | finishes | completes | stops | ends | replies | fails
        | crashes | needs me | wraps up | gets stuck
    """,
    "news": "status | state | progress | update | updates | summary | news | latest | output | screen | log | logs",
    "agents_news": "{agent} [s] <news> | [the | a | an] <news> <of> {agent} | how {agent} <is> <faring>",
    "task": "task | job | run | turn | work | training | build",
    "do": "do | run | make | edit",
    "reply": "[last | latest | full | whole] (reply | response | answer | message)",
    "error": "[last | latest] (error | errors | failure | traceback | stack trace | exception) [message]",
    "of": "of | on | for | from | with | in | about",
    "notify": """
        (tell | ping | notify | alert | buzz | warn | remind | wake) me [up] | let me know
        | give me a (shout | ping | heads up)
    """,
    "every": "(every | each | once every | once an | once a) {interval} | {adverb}",
    "updates": "[(give | send) me | i (want | need) | (id | i would) like] [a | an] (update | updates | status)",
    "approve": "approve | approved | approves | a prove | allow | accept | permit | grant | authorize | authorise",
    "deny": "deny | denied | denies | reject | rejected | decline | refuse | disallow",
    "once": "[[just] [this] once | this time]",
    "request": "[the | this | that] (request | command | edit | change | changes | plan | permission | prompt)",
    "instead": """
        because | since | [and] (tell | ask) <him> [to | that] | and say | saying | with [the] reason
    """,
    "note": """
        [a | this | the | another] [quick | short | new] (message | note | prompt | follow up) | this | the following
    """,
    "launch": "start [up] | launch | spawn | (spin | fire | boot) up | kick off",
}

RULES = (
    Rule(
        lambda slots: Check(slots.who),
        """
        check [in | up | back] (on | with) {anyone}
        check on {agent} [s] <news>
        (check | look | peek | drop) [in | up] on {agent} [and (tell me | let me know | see | report) [{text}]]
        (checking [in | up] on | check (in | out)) {agent}
        check {someone}
        (check | checking) {agent} [[s] <news>]
        (check | see | find out | tell me | know) (if | whether) {agent} (<is> [still] <state> | [has] finished)
        [check | see | find out | know | <show>] what {who} (<is> | has) [been] <doing>
        [check | see | find out | know | <show>] how {who} <is> <faring>
        (<whats> | what are | what has) {who} [been | currently] <doing>
        <hows> {who} <faring>
        <hows> {someone}
        how (did | has) {agent} (do | go | done | gone | get on)
        (how far [along] | where) <is> {agent} [at | up to]
        (how far [along] | where) <is> {name} (at | up to) (with | on) {text}
        <whats> the (deal | story | situation | word | scoop | verdict) <of> {agent}
        where are we [at] (with | on) {agent}
        [<show>] (what <is> | whats) on {name} s screen | <whats> the last thing {name} (did | has done)
        what (did | has) {agent} (do | done) | (what | which) {noun} <is> {name} (on | at | up to)
        (what happened (to | with) {agent} | <whats> {agent} at | is {agent} making [any] progress)
        (<hows> (it | things) going | how are things | <whats> (up | new | happening | going on)) \
            (with | on | in | at) {agent}
        (what | how) about {name}
        (is | are) {someone} [still | all] (done | finished | stuck | busy | idle)
        (is | are) {agent} [still | all] <state>
        (has | did | have) {agent} (finish | finished | stop | stopped | completed | crash | crashed | replied)
        (does {agent} need (me | anything | help | something) | what does {agent} (want | need) [from me])
        why is {agent} (stuck | waiting | blocked) | <whats> {agent} asking [for | me]
        (is | as) {name} (doing | up to)
        (<hows> {name} <faring> (on | with) | is {name} (done | finished) with | has {name} finished) {text}
        (<show> | <whats>) {someone} s status | <show> the {noun} from {name}
        [<show> | <whats> | check] [the | an | a | any] [latest | current | quick] <news> [update] <of> {agent}
        [<show> | <whats>] [the] (status [update] (of | on | for) | output from) {someone}
        [<show> | <whats>] {agent} [s] [latest | current] <news> [update]
        (status | summarize | summarise | tell me about | (anything [new] | any word) from) {agent}
        ((update | brief) me | catch me up | fill me in | bring me up to (speed | date)) (on | about | with) {agent}
        (switch | go | jump | flip | move) [over | back] to {agent}
        switch to {someone}
        (open [up] | show [me] | view | (look | peek) at | (take | have) a look at | (pull | bring) up) {agent}
        {name} (what are you <doing> | how are you [<faring>] | <hows> it going | are you [still] <state>)
        {name} (<whats> (up | your status) | where are you [at] | how far [along] are you)
        """,
    ),
    Rule(
        lambda slots: Check(slots.who, Topic.REPLY),
        """
        (<show> | <whats>) {someone} s <reply>
        [<show> | <whats>] {agent} [s] <reply>
        (<show> | <whats>) [the | its | his | her | that] <reply> [<of> {someone}]
        [the] (last | latest | full) (reply | response) [<of> {agent}]
        what did {someone} (say | reply | answer)
        [<show>] what {agent} (said | replied | wrote)
        read [me | out] {agent} [out]
        """,
    ),
    Rule(
        lambda slots: Check(slots.who, Topic.ERROR),
        """
        (<show> | <whats> | what are | what were) [the | its | that] <error> [<of> {agent}]
        [<show> | <whats>] {agent} [s] <error>
        (any | what | which | is there an | was there an | are there any) <error> [<of> {agent}]
        what (went wrong | failed | broke) [<of> {agent}]
        <whats> wrong [with {agent}]
        what error did {agent} (get | hit | have)
        (why (did | has | is) | whyd) {agent} (fail | failed | failing | crash | crashed | die | stop)
        """,
    ),
    Rule(
        lambda slots: Watch(slots.who, slots.every_s),
        """
        <notify> (when | once | as soon as | if) ({someone} <finishes> | its <done> | done | finished)
        (when | once) {agent} <finishes> <notify> | know (when | once | as soon as) {name} <finishes>
        (watch | monitor | track | follow | keep watching) {agent} \
            [<every> | (and <notify> when | until | till) (it <finishes> | its <done>)]
        (watch {someone} | keep (an eye | tabs) on {who}) [<every>]
        (check | checking | keep checking) [in | up] [on] [{who}] <every> | look (in on | at) {agent} <every>
        (update me | keep me (posted | updated) | <notify> | <updates>) [<of> {agent}] <every>
        [(give | send) me | i (want | need) | (id | i would) like] {adverb} (update | updates) [<of> {agent}]
        keep me (posted | updated) [<of> {agent}]
        <every> ((check | checking) [in | up] [on] {who} | (update me | <updates>) <of> {agent})
        (<every> <show> <agents_news> | <show> <agents_news> <every>)
        """,
    ),
    Rule(
        lambda slots: Unwatch(slots.who) if slots.mention else UnwatchAll(),
        """
        ((stop | quit) (watching | monitoring | tracking | following | checking [on]) | unwatch | un watch) [{who}]
        (stop | quit) keeping (an eye | tabs) on {who}
        ((stop | quit) (watching | monitoring) | unwatch) (everything | everyone | all [agents] | them all)
        (stop | cancel | end | clear | remove) [all] [the | my] (watch | watches | updates) [<of> {who}]
        (no more updates | stop (updating | telling | pinging) me) <of> {agent}
        [i] (dont | do not) (watch | (need | want) [any | the] [more] updates <of>) {agent} [anymore | any more]
        """,
    ),
    Rule(
        lambda slots: Interrupt(slots.who),
        """
        <halt> {someone}
        (<halt> | cancel | freeze | [do you] mind stopping) {agent}
        ((hit | press | send) [an | a] <stop_key> [on | in | for | to] | <stop_key>) {agent}
        (<halt> | cancel) ({name} s [current] <task> | [the] [current] <task> (on | in | for) {name})
        stop {name} from doing (that | this | it)
        (cut {agent} off | put {agent} on (hold | pause))
        (<halt> | cancel) (what | whatever) {agent} <is> (doing | working on)
        {name} <halt> [it | that | working]
        (make {agent} stop | interrupt [that] | stop that)
        """,
    ),
    Rule(
        lambda slots: Approve(slots.who),
        """
        [<yes> [go ahead and] | i] <approve> [that | this | it | <request>] <once>
        [<yes>] <approve> ({agent} [s] [<request>] | [that | this | it | <request>] (for | from | on) {someone}) <once>
        approve {someone} | <approve> (the {name} one | what {name} (<is> asking [for] | wants [to do]))
        {name} (approve | approved | allow) [it | that]
        (let {agent} | allow {name} to) (go ahead | proceed | <do> (it | that | <request>))
        give {agent} (permission | the (go ahead | green light | ok | okay))
        say yes to ({name} s <request> | <request> [(from | for) {name}])
        """,
    ),
    Rule(
        lambda slots: Deny(slots.who, slots.text),
        """
        [<no> | i] <deny> [that | this | <request>] [<instead> {text} | {aside}]
        [<no>] <deny> ({agent} [s] [<request>] | [that | this | it | <request>] (for | from | on) {someone}) \
            [<instead> {text} | {order}]
        deny {someone} [<instead> {text} | {aside}]
        deny [that | this | it] {task}
        [<no>] (dont | do not) (allow | let {agent} <do>) (that | this | it | <request>) [<instead> {text} | {aside}]
        say no to ({name} s <request> | <request> [(from | for) {name}])
        {name} (deny | denied | reject) [it | that] [<instead> {text} | {aside}]
        """,
    ),
    Rule(
        lambda slots: HandOver(slots.who),
        """
        ask {anyone} [about] (that | this) [one | question]
        (ask {anyone} about it | (ask | get) {agent} to (look into | dig into | answer) (that | this) question)
        (hand | pass | send | forward | give) (that | this | it | (that | the | this) question) [over | on | off] to \
            {someone}
        """,
    ),
    Rule(
        lambda slots: Answer(slots.who, slots.text),
        """
        answer [to] {name} [with] {text}
        answer [it | that] [with] {text}
        ([the | my] answer is | [ill | i] (pick | choose | select | go with)) {choice}
        (pick | choose | select | answer) {body} for {name}
        (option | choice) [number] {choice}
        (for {name} | {name}) (pick | choose | select | option) {choice}
        """,
    ),
    Rule(
        lambda slots: Send(slots.who, slots.text),
        """
        (tell | ask | instruct | [do you] mind (telling | asking)) {anyone} {message}
        (remind | message | text | ping | prompt | dm | inform | nudge) {agent} [<saying>] {message}
        ((prompt | message) | (reply | respond) to) {agent} with [<note>] {text}
        tell {agent} (from | for) me {message}
        <visit> {agent} [and | then | and then] (tell | ask) <him> {message}
        (direct | order | urge) {name} to {text}
        (type | enter | paste) {payload} into {name}
        (pass | relay) [it] [on | along] to {agent} ({aside} | that {text})
        (message | text | ping) {someone} ({aside} | (to | that) {text})
        (send | say | write | reply | respond) [<note>] to {someone} [<saying>] {message}
        send [<note>] to {anyone} [<saying>] {message}
        message to {agent} [<saying>] {message}
        send {agent} [[a | this] [quick | short] (message | note) [<saying>] | the following] {message}
        (shoot | drop | leave | write) {agent} (a | this) [quick] (message | note | line) [<saying>] {message}
        (pass | forward | relay) <note> [on | along] to {agent} ({aside} | saying {text})
        (send {someone} | ((message | note) (to | for) | to) {name}) {aside}
        let {who} know {message}
        (get | i (want | need) | (id | i would) like) {agent} to {text}
        (have {agent} | make {name}) {task}
        (reply | respond | write back) [with | saying] {message}
        (send | say) [the message] {payload} to {someone}
        [hey] {name} {order}
        """,
    ),
    Rule(
        # "In api, where is the retry limit?" names a project, and is for the evidence search. So might other words be.
        lambda slots: None if _QUESTION.search(slots.text) else Send(replace(slots.who, exact=False), slots.text),
        "(in | on | over in) {name} {order}",
    ),
    Rule(lambda slots: None if _QUESTION.search(slots.text) else Send(slots.who, slots.text), "for {name} {aside}"),
    Rule(
        lambda slots: Start(slots.cli, slots.project) if slots.cli.labels or slots.project.labels else None,
        """
        <launch> [a | an | another] [new] {cli} [code | cli] \
            [(in | on | for | at | inside | and) {project} [folder | directory]]
        (open | new | create) [a | an | another] [new] {cli} [code | cli] (in | for) {project} [folder | directory]
        (i (need | want) | (give | get) me) (a new | a fresh | another | a | an) {cli} [code | cli] (in | for) {project}
        (in | for) {project} <launch> [a | an | another] [new] {cli} [code | cli]
        """,
    ),
    Rule(
        lambda slots: Start(slots.cli, slots.project),
        "(<launch> | open | create | new) [a | an | another] [new] agent [(in | on | for) {project}]",
    ),
    Rule(
        Overview(),
        """
        [<show> | <whats> | check] [the | a | an] [fleet | agent | overall] (status | overview) \
            [report | update | check]
        [<show> | <whats>] [the] status (of | on) <all>
        (list | lists | least | <show> | check [on]) <all>
        (list | <agents> | all agents | list them [all] | agent list | sitrep | any (news | updates) | anything new)
        (who | (which | what) (agent | agents | one | ones)) (needs | need | wants) \
            (me | my attention | attention | help | approval | input)
        (who <is> | whos | whose | <whats> | (which | what) [agents | agent] (are | is)) [still] <state>
        (what | which) agents (do i have | are there) [running]
        [does | do] <anybody> (need | needs) (me | my attention | attention)
        [is | are] <anybody> (waiting [for me | on me] | stuck | blocked | done)
        (<hows> <all> [<faring>] | (<whats> | what are) <all> <doing>)
        <whats> (going on | happening | new | up) | how are things [going] | <hows> it going
        is <all> <state>
        what needs (me | my attention) | what (did i miss | have i missed)
        catch me up | where (are we | do things stand)
        [<show> | <whats>] the (big picture | rundown | lay of the land)
        (which ones | how many [agents | sessions | jobs]) are [still] <state>
        """,
    ),
    Rule(lambda slots: Check(slots.who), "{name}", form=Form.BARE_NAME),
    Rule(lambda slots: Check(slots.who), "{name} (getting (on | along) | coming along | up to)", form=Form.VERBLESS),
    Rule(
        # After a real verb the sense may be the opposite: "forbid yams to push".
        lambda slots: Send(slots.who, slots.text) if slots.skipped in QUESTION_WORDS else None,
        "{name} to {task}",
        form=Form.VERBLESS,
    ),
)
PHRASES = Phrasebook(RULES, PARTS, keywords.guess)
