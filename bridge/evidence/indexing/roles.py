"""What a file is for, going by the names that projects conventionally give to files and folders."""

import re
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    MAIN = "main"
    """Source code, configuration and notes."""
    MANUAL = "manual"
    MANIFEST = "manifest"
    """Says what a project is built with, and in which versions."""
    CHANGELOG = "changelog"
    TEST = "test"
    ASIDE = "aside"
    """Examples, translations and copies of other code."""


MINOR = (Role.TEST, Role.ASIDE)

_PATTERNS = {
    Role.TEST: r"""
        /(?:(?:tests?|__tests__|spec|test-?data|test-d|e2e)/|test[_.-]|conftest\.)
        | [._](?:test|spec)\.\w+$ | (?-i:[a-z]Tests?)\.\w+$
    """,
    Role.ASIDE: r"""
        /(?:examples?|samples?|demos?|bench\w*|dist|build|vendor|third_party|deprecated|legacy|archived?
          |locales?|translations|i18n|migrations|versioned_docs)/
        | \.(?:pyi|pb\.go|s?css)$ | _pb2\.py$
    """,
    Role.CHANGELOG: r"""
        /[^/]*(?:change-?log|changes|history|news|release[_-]?notes)(?:\.(?:md|rst|txt|adoc))?$ | /(?:news|releases)/
    """,
    Role.MANIFEST: r"""
        /(?:go\.mod|(?:package|composer|deno)\.json|(?:pyproject|cargo|rust-toolchain)\.toml|setup\.(?:py|cfg)|pom\.xml
          |build\.gradle(?:\.kts)?|gemfile|dockerfile|mix\.exs|pubspec\.yaml|requirements[^/]*\.txt
          |[^/]+\.(?:gemspec|csproj))$
    """,
    Role.MANUAL: r"/(?:docs?/.*\.(?:mdx?|rst|txt|html|adoc)$|readme)|\.[1-8]$",
}
_ROLES = {role: re.compile(pattern, re.VERBOSE | re.IGNORECASE) for role, pattern in _PATTERNS.items()}


@lru_cache(maxsize=1024)
def role_of(cite: str) -> Role:
    return next((role for role, pattern in _ROLES.items() if pattern.search(f"/{cite}")), Role.MAIN)
