"""`python -m docs.from_help` copies the app's Help into the manual, so that its words are written once.

A page asks for a part with one of these comments, followed by `<!-- end -->`. What stands between them is replaced.

    <!-- from help/pages/ask.toml -->                the page's introduction
    <!-- from help/gestures.toml: build edit -->     those groups of gestures, as one table
    <!-- from help/glossary.toml -->                 every term
"""

import re
from pathlib import Path

from bayesboard.help import gestures_in_app, source

PAGES = sorted(Path(__file__).parent.rglob("*.md"))
PART = re.compile(r"^(<!-- from help/(?P<file>\S+)\.toml:?(?P<groups>.*) -->\n)(?s:.*?)^(<!-- end -->)$", re.MULTILINE)


def markdown(file: str, groups: list[str]) -> str:
    if file == "glossary":
        terms = sorted(source(file).items(), key=lambda entry: entry[0].casefold())
        return "\n".join(f"- **{term}.** {meaning}" for term, meaning in terms)
    if file == "gestures":
        rows = [row for group in groups for row in gestures_in_app(group)["to"].items()]
        cells = [[cell.replace("|", r"\|") for cell in row] for row in rows]
        return "| What | How |\n|---|---|\n" + "\n".join(f"| {what} | {how} |" for what, how in cells)
    return source(file)["about"].strip()


def refreshed(page: str) -> str:
    return PART.sub(lambda part: f"{part[1]}{markdown(part['file'], part['groups'].split())}\n\n{part[4]}", page)


if __name__ == "__main__":
    for path in PAGES:
        if (new := refreshed(old := path.read_text("utf-8"))) != old:
            path.write_text(new, "utf-8")
