"""Compiles phrase templates into one graph of words, so that a parse follows only the phrases that fit.

A template holds words, `(one|or other)`, `[optional words]`, `<shared parts>` and `{slots}`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_TOKEN = re.compile(r"[()\[\]|]|[^\s()\[\]|]+")
_OPENERS = {")": "(", "]": "["}


@dataclass(eq=False, slots=True)
class Node:
    """A place in some phrases, and where each word or slot leads from it."""

    words: dict[str, tuple["Node", ...]] = field(default_factory=dict)
    slots: tuple[tuple[str, "Node"], ...] = ()
    rules: tuple[int, ...] = ()
    """The rules whose phrase may end here."""


def compile_rules(templates: Mapping[int, str], parts: Mapping[str, str]) -> Node:
    """The graph of all `templates`, which are keyed by their rules' numbers. Each line of one is an alternative."""
    tokens = {f"<{name}>": _TOKEN.findall(f"({part})") for name, part in parts.items()}
    lines = {rule: _TOKEN.findall("|".join(template.strip().splitlines())) for rule, template in templates.items()}
    return merge([_choice(["(", *line], "(", Node(rules=(rule,)), tokens) for rule, line in lines.items()])


def _choice(tokens: list[str], opener: str, then: Node, parts: Mapping[str, list[str]]) -> Node:
    """Consumes `tokens` from the right up to `opener`. Building backwards lets every branch share what follows it."""
    branches = [then] if opener == "[" else []
    node = then
    while (token := tokens.pop()) != opener:
        if token == "|":
            branches.append(node)
            node = then
        elif token in _OPENERS:
            node = _choice(tokens, _OPENERS[token], node, parts)
        elif token.startswith("<"):
            tokens += parts[token]
        elif token.startswith("{"):
            node = Node(slots=((token.strip("{}"), node),))
        elif token.isalnum():
            node = Node({token: (node,)})
        else:
            raise ValueError(f"unbalanced or stray {token!r} in a phrase template")
    return merge([*branches, node])


def merge(nodes: list[Node]) -> Node:
    if len(nodes) == 1:
        return nodes[0]
    merged = Node()
    for node in nodes:
        for word, following in node.words.items():
            merged.words[word] = merged.words.get(word, ()) + following
        merged.slots += node.slots
        merged.rules += node.rules
    return merged
