"""Runs the Python examples of a Markdown page, one after another, as a reader would.

A comment states a result if it begins with a Python literal, alone or before a colon: `x.p  # 0.62: the posterior`.
A number must be right to its last digit. After `print(...)`, the comment is what is printed.
"""

import ast
import io
import re
import textwrap
import tokenize
from contextlib import redirect_stdout, suppress
from decimal import Decimal
from pathlib import Path

import inference
from inference.examples import EXAMPLES
from tests.formats.samples import SAMPLES

_BLOCK = re.compile(r"^( *)(`{3,}|~{3,}) *py\w*.*\n((?:.*\n)*?)\1\2", re.MULTILINE | re.IGNORECASE)


def blocks(page):
    """Each with blank lines before it, so that an error gives its line on the page."""
    return ["\n" * page.count("\n", 0, found.start(3)) + textwrap.dedent(found[3]) for found in _BLOCK.finditer(page)]


def run(page, name):
    """In the working directory, which is given the model files that the page reads. Counts the results checked."""
    names, checked = {}, 0
    for code in blocks(page):
        _supply_files(code)
        tokens = tokenize.generate_tokens(io.StringIO(code).readline)
        comments = {token.start[0]: token.string[1:].strip() for token in tokens if token.type == tokenize.COMMENT}
        for statement in ast.parse(code, name).body:
            comment = comments.pop(statement.end_lineno, "")
            if not isinstance(statement, ast.Expr):
                exec(compile(ast.Module([statement], []), name, "exec"), names)
                comments[statement.end_lineno] = comment
                continue
            with redirect_stdout(io.StringIO()) as printed:
                value = eval(compile(ast.Expression(statement.value), name, "eval"), names)
            where = f"{name}:{statement.end_lineno} says {comment}"
            if printed.getvalue() and comment:
                assert printed.getvalue().strip() in _openings(comment), f"{where}, but prints {printed.getvalue()}"
                checked += 1
            elif stated := _literal(comment):
                assert _agrees(value, stated), f"{where}, but gives {value!r}"
                checked += 1
        for line, comment in comments.items():
            assert not _literal(comment), f"{name}:{line} states a result. Put it after an expression of its own."
    return checked


def _supply_files(code):
    for path in map(Path, re.findall(r'(?:load|open_file)\("([\w.-]+)"', code)):
        if path.stem in EXAMPLES and not path.exists():
            inference.save(inference.example(path.stem), path)
        elif not path.exists():
            path.write_text(SAMPLES[path.suffix])


def _openings(comment):
    return [*(comment[: colon.start()] for colon in re.finditer(": ", comment)), comment]


def _literal(comment):
    for text in _openings(comment):
        with suppress(SyntaxError, ValueError):
            ast.literal_eval(text)
            return text
    return None


def _agrees(value, text):
    stated, node = ast.literal_eval(text), ast.parse(text, mode="eval").body
    if isinstance(stated, float):
        return abs(value - stated) <= 0.5 * 10.0 ** Decimal(text).as_tuple().exponent
    if isinstance(node, ast.Tuple | ast.List):
        parts = [ast.get_source_segment(text, part) for part in node.elts]
        return len(value) == len(parts) and all(map(_agrees, value, parts))
    return value == stated
