from pathlib import Path

import pytest

from tests.docs import examples

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
}


@pytest.mark.parametrize("name", sorted(name for name, page in PAGES.items() if examples.blocks(page)))
def test_a_pages_examples_run_and_give_what_they_say(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples.run(PAGES[name], name)


def test_no_example_is_overlooked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert examples.run(PAGES["README.md"], "README.md") > 0
    for name, page in PAGES.items():
        assert len(examples.blocks(page)) == page.count("```py"), name


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("2 / 3  # {}", "0.667", "0.666"),
        ("2 / 3  # {}: two thirds", "0.67", "0.670"),
        ("1 / 3, 'a: b'  # {}: a pair", "(0.33, 'a: b')", "(0.33,)"),
        ("2**70  # {}", "1180591620717411303424", "1180591620717411303425"),
        ("print('P =', 0.5)  # {}", "P = 0.5", "P = 0.6"),
    ],
)
def test_a_wrong_result_is_caught(code, right, wrong):
    page = f"- A list:\n\n  ```python\n  {code}\n  ```\n"
    assert examples.run(page.format(right), "page.md") == 1
    with pytest.raises(AssertionError, match=r"page\.md:4 says"):
        examples.run(page.format(wrong), "page.md")


def test_a_result_that_cannot_be_checked_is_caught():
    with pytest.raises(AssertionError, match="expression of its own"):
        examples.run("```python\nx = 1  # 2\n```\n", "page.md")
