"""aGrUM reads and writes UAI and GeNIe tables with the first parent fastest, against both formats' definitions."""

import re
from itertools import accumulate

from inference.errors import BadFile
from inference.kinds import kind_of
from inference.model import Model

READ_IN_ITS_ORDER = "aGrUM wrote this file, so its tables were read in aGrUM's order, which is not the format's own."
_TAKEN_FOR_ITS = f"Its comments show that {READ_IN_ITS_ORDER} If it did not, add a first line “# UAI order”."
_AMBIGUOUS = (
    "A name after each scope is how aGrUM marks its files, whose tables run in another order, but this one may have "
    "been typed. Add a first line that says which: “# aGrUM order” or “# UAI order”."
)
_IN_DOUBT = (
    "The comments are partly those of aGrUM, whose tables run in another order. They were read in the format's own "
    "order; if aGrUM wrote the file, save it from there as BIF."
)

_STATED = re.compile(r"#\s*(agrum|uai) order\b", re.IGNORECASE)
_NUMBERS = re.compile(r"^[^\S\n]*+([^\s#][^#\n]*+)(?:#(.*))?", re.MULTILINE)
_DESCRIPTION = re.compile(
    r"\||->|\s(?:given|depends)\s|[({]\w+,|^p\s*\(|^(?:the )?(?:factor|function|table|scope|cpt|clique|potential)\s",
    re.IGNORECASE,
)
_UNTOUCHED = re.compile(r"BAYES\n\d+\n(?>(?:\d+ )+)\n\d+\n(?>(?:(?>(?:\d+ )+)  # .*\n)+)\n")
_ONE_WORD = re.compile(r"\d   # \S+[ \t]*$", re.MULTILINE)
_COUNTED = re.compile(r"#\s*nbr\s+(?:nodes|factors)", re.IGNORECASE)
_SCOPE = re.compile(r"#\s*\{\s*(\d{1,9}(?>(?:\s*,\s*\d{1,9})*))\s*\}")

Scopes = list[list[int]]


def wrote_genie(text: str, app: str) -> bool:
    """It names itself as the app, and in a comment at the top."""
    return bool(re.search(r"\bcreated by (py)?agrum", text[:500], re.I)) if not app else "agrum" in app.lower()


def bayes_scopes(text: str, declared: Scopes) -> tuple[Scopes, list[str]]:
    """A UAI file's scopes as their tables run, with notes. aGrUM ends each scope's line with the child's name."""
    turned = [scope[:-1][::-1] + scope[-1:] for scope in declared]
    stated = _stated(text)
    if turned == declared or "#" not in text or stated == "uai":
        return declared, []
    if stated == "agrum":
        return turned, [READ_IN_ITS_ORDER]
    # The header is the kind, two counts and a size for each variable; a scope is its length and its members.
    header, *ends = accumulate((len(scope) + 1 for scope in declared), initial=3 + len(declared))
    comments = _comments(text, ends[-1])
    names = [comments.get(end, "") for end in ends]
    telling = [name for name, scope in zip(names, declared, strict=True) if name and len(scope) > 2]
    if all(map(_DESCRIPTION.search, telling)):  # None, or a person's, such as P(C | A, B).
        return declared, []
    in_order = all(scope[-1:] == [i] for i, scope in enumerate(declared))
    if min(comments) <= header or not all(names) or not in_order:
        return declared, [_IN_DOUBT]
    # People write names there too, and the numbers cannot tell: they sum to 1 in either order.
    if not _UNTOUCHED.match(text) and len(_ONE_WORD.findall(text)) != len(declared):
        raise BadFile(_AMBIGUOUS)
    return turned, [_TAKEN_FOR_ITS]


def _stated(text: str) -> str | None:
    return found[1].lower() if (found := _STATED.search(text, 0, 500)) else None


def _comments(text: str, words: int) -> dict[int, str]:
    """Those that end a line among this many first words, each under the number of words before it."""
    comments, count = {}, 0
    for line in _NUMBERS.finditer(text):
        if (count := count + len(line[1].split())) > words:
            break
        if line[2]:
            comments[count] = line[2].strip()
    return comments


def markov_scopes(text: str, declared: Scopes) -> tuple[Scopes, list[str]]:
    """As `bayes_scopes`. aGrUM labels the counts, and lists each table's variables from fastest to slowest."""
    if not _COUNTED.search(text) or _stated(text) == "uai":
        return declared, []
    noted = [list(map(int, found.split(",")))[::-1] for found in _SCOPE.findall(text)]
    if list(map(sorted, noted)) != list(map(sorted, declared)):
        return declared, [_IN_DOUBT]
    return noted, [_TAKEN_FOR_ITS] * (noted != declared)


def misreading_note(model: Model, suffix: str) -> list[str]:
    """For a file that is being saved, if it has a table whose order matters. aGrUM opens no decisions from these."""
    if model.temporal_parents:
        return ["aGrUM and pgmpy do not read GeNIe's temporal arcs. Unroll the network, and give them BIF."]
    directed = kind_of(model).directed
    if model.decisions or all(len(factor.scope) < 2 + directed for factor in model.factors.values()):
        return []
    advice = "Give it BIF, XMLBIF or Hugin instead." if directed else "It takes the first variable as the fastest."
    return [f"aGrUM misreads the tables of a {suffix} file like this one, and gives wrong answers. {advice}"]
