"""Every page is set up by hand, and is then the same by a link in a fresh browser, and after a reload."""

import json

import pytest
from playwright.sync_api import expect

from bayesboard.editor.setups import LESSONS, PAGES
from inference.examples import example_document
from tests import live
from tests.browser import hands
from tests.browser.test_keeping import recent

SCREEN = """() => {
  const page = document.querySelector(".st-key-page");
  const all = (selector) => [...document.querySelectorAll(`:is(.st-key-page, .st-key-bar) :is(${selector})`)];
  const board = page.querySelector(".st-key-board") ? bayesboard.board.data : {};
  const PARTS = ".transport, .run, .timeline";
  const parts = all("*").flatMap((host) => [...(host.shadowRoot?.querySelectorAll(PARTS) ?? [])]);
  return {
    path: location.pathname,
    words: [page, ...parts].flatMap((part) => part.innerText.split("\\n")),
    boxes: all("input, textarea").map((box) => (["checkbox", "radio"].includes(box.type) ? box.checked : box.value)),
    chosen: all("[aria-checked=true], [aria-selected=true], [aria-pressed=true], .marked").map((e) => e.textContent),
    board: "exact findings roles badges marks links selected focus hideUnary".split(" ").map((key) => board[key]),
  };
}"""
COUNT = "bayesboard.player.shown.count"
AT_REST = "bayesboard.player?.shown && !bayesboard.player.goal"


def screen(app):
    app.settle().page.keyboard.press("Escape")
    expect(app.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    if app.key("board").count():
        app.canvas("paints")
    if app.key("timeline").count():
        expect(app.page.locator(".estimates .filtered")).to_be_visible()
    if app.key("posterior").count():
        expect(app.key("posterior").locator("svg text").first).to_be_attached()
    if app.key("stage").count():  # A run from a link is worked out again, up to the count where it was paused.
        app.page.wait_for_function(AT_REST)
    return app.page.evaluate(SCREEN)


def link(app):
    address = app.settle().press("Share").settle().key("share").locator("pre code").inner_text()
    return address.removeprefix(app.url)


def write(app, label, text):
    box = app.page.get_by_label(label, exact=True).and_(app.page.locator("input, textarea"))
    box.fill(text)
    box.press("Control+Enter" if label == "Constraints" else "Enter")
    app.settle()


def click(app, *texts):
    for text in texts:
        app.page.get_by_text(text, exact=True).locator("visible=true").first.click()
        app.settle()


def choose(app, label, option):
    hands.choose(app, label, option)
    app.settle().page.keyboard.press("Escape")


def forward(app, steps):
    for _ in range(steps):
        hands.step(app, "Step")


def pick(app, table, row):
    app.key(f"table-{table}").locator("tbody tr").nth(row).click()
    app.settle()


def workbench(app):
    app.click_node("Alarm").settle()
    hands.tab(app, "Evidence")
    hands.switch_predict(app)
    choose(app, "Question", "P(Earthquake = F | evidence)")
    return "Predict P(Earthquake = F | evidence)"


def pause_a_run(app):
    app.press("Settings")
    write(app, "Seed", "5")
    app.page.keyboard.press("Escape")
    before = app.page.evaluate(COUNT)
    app.key("transport").get_by_role("button", name="Run").click()
    app.page.wait_for_function(f"{COUNT} > {before} + 20")
    hands.step(app, "Pause")


def race(app):
    hands.switch(app, "Metropolis", "Rejection", "Numbers", "Diagnostics")
    with hands.settings(app):
        choose(app, "Variables to watch", "Earthquake")
    pause_a_run(app)
    return "Earthquake"


def random_numbers(app):
    click(app, "Inverse CDF")
    write(app, "Density of x", "x^2")
    pause_a_run(app)
    return "Uniform numbers from"


def planning(app):
    app.page.get_by_role("button", name="Goal, at").first.press("Shift+ArrowDown")
    expect(app.page.get_by_role("button", name="Goal, at 11, 6.3").first).to_be_visible()
    return "Its width"


def monte_carlo(app):
    click(app, "Robot")
    return slide(app, "Sensor reading")


def metropolis(app):
    return slide(app, "Step size")


def variational(app):
    return slide(app, "Mean of q")


def slide(app, label):
    app.page.get_by_role("slider", name=label).press("ArrowLeft")
    hands.step(app.settle(), "Step")
    return label


def question(app):
    write(app, "Question", "P(Earthquake | +Alarm, -Burglary)")
    pick(app, "answer", 1)
    hands.switch_predict(app)
    return "Predict P(Earthquake | +Alarm, -Burglary) at Earthquake = F"


def joint_table(app):
    write(app, "Question", "P(Burglary, Earthquake, Alarm, JohnCalls, MaryCalls)")
    app.key("table-joint").get_by_role("button", name="Next page").click()
    hands.step(app.settle(), "Back")
    return "Rows 17–32 of 32"


def bayes(app):
    click(app, "Bayes’ rule", "Working")
    choose(app, "Hypothesis", "Earthquake = T")
    choose(app, "Observation", "Alarm = F")
    write(app, "Context", "Burglary=F")
    pick(app, "bayes", 1)
    hands.step(app, "Back")
    return "Add the products."


def independence(app):
    click(app, "Independence", "Evidence")
    app.click_node("Alarm").settle()
    return "Alarm is a collider, opened because it is given."


def factorisation(app):
    click(app, "Factorisation")
    app.click_node("Burglary").settle()
    return "Children’s other parents: Earthquake"


def explanation(app):
    click(app, "Best explanation")
    choose(app, "Most probable states of", "Burglary")
    write(app, "Given", "Earthquake=T")
    return "marginal MAP"


def draws(app):
    click(app, "Draw")
    write(app, "Seed", "7")
    forward(app, 3)
    return "Draw 4 of 1,000"


def eliminate(app):
    choose(app, "Order by", "Min-degree")
    app.click_node("Alarm").settle()
    pick(app, "product", 3)
    return "Then by"


def propagation(app):
    click(app, "By round")
    forward(app, 2)
    return "Step 3 of"


def junction_tree(app):
    click(app, "Junction tree", "Draw the model")
    hands.step(app, "Last step")
    choose(app, "Marginal of", "Earthquake")
    return "Both passes are done"


def sample(app):
    click(app, "Gibbs", "Random")
    write(app, "Your random numbers", "0.31, 0.58, 0.04, 0.9, 0.2, 0.7")
    write(app, "Start the chain at", "Alarm=T")
    forward(app, 2)
    click(app, "Transition matrix")
    return "Step 3 of"


def count(app):
    click(app, "Typed constraints")
    write(app, "Constraints", "P or Q\nQ or R")
    click(app, "Dynamic programming")
    forward(app, 1)
    return "5 solutions among 8"


def decide(app):
    app.press("Oil wildcatter").settle()
    app.page.get_by_role("tab", name="Step by step").click()
    forward(app.settle(), 1)
    app.page.locator(".decision-tree .now").nth(1).click()
    return "Test = yes, Seismic = open, Drill = yes"


def timeline(app):
    app.press("Umbrella world").settle().press("Umbrella = false in slice 3").settle()
    app.page.get_by_role("group", name="State to plot").get_by_role("button", name="false").click()
    return "0.182"


def learn(app):
    click(app, "Generate")
    app.press("Generate cases").settle()
    app.page.get_by_role("tab", name="Tables").click()
    app.settle().page.locator(".learned td[data-row='1']").click()
    expect(app.page.locator(".learned .chosen")).to_have_attribute("data-row", "1")
    for name in ("Cases", "Tables"):  # A chart that was updated in place lists its labels in another order.
        app.settle().page.get_by_role("tab", name=name).click()
    return "Dirichlet"


SET_UPS = {
    "/": [workbench, race],
    "/ask": [question, joint_table, bayes, independence, factorisation, explanation, draws],
    "/eliminate": [eliminate],
    "/messages": [propagation, junction_tree],
    "/sample": [sample],
    "/count": [count],
    "/decide": [decide],
    "/time": [timeline],
    "/learn": [learn],
    "/planning": [planning],
    "/random-numbers": [random_numbers],
    "/monte-carlo": [monte_carlo],
    "/metropolis": [metropolis],
    "/variational": [variational],
}


@pytest.mark.parametrize(
    ("path", "set_up"), [pytest.param(path, one, id=one.__name__) for path, some in SET_UPS.items() for one in some]
)
def test_a_link_and_a_reload_give_the_same_screen(tab, server, path, set_up):
    lecturer = tab(server).open(path, example_document("burglary"))
    untouched, words = screen(lecturer), set_up(lecturer)
    expect(lecturer.page.get_by_text(words).first).to_be_visible()
    shown = screen(lecturer)
    assert shown != untouched
    student = tab(server).open(link(lecturer))
    assert screen(student) == shown
    assert screen(student.open(path)) == shown
    assert screen(lecturer.open(path)) == shown


def test_every_page_is_set_up_here():
    assert {path[1:] or "workbench" for path in SET_UPS} == {*PAGES, *LESSONS}


def test_a_lessons_link_leaves_the_readers_work_open(tab, server):
    lecturer, student = tab(server).open("/metropolis"), tab(server).open()
    metropolis(lecturer)
    shown = screen(lecturer)
    student.click_node("Rain", "T").settle()
    assert screen(student.open(link(lecturer))) == shown
    assert "Rain" in student.open().canvas("data.findings")


def test_a_file_opens_on_its_page_as_it_was_set_up(tab, server, tmp_path):
    lecturer = tab(server).open("/eliminate", example_document("burglary"))
    eliminate(lecturer)
    shown = screen(lecturer)
    with lecturer.page.expect_download() as saved:
        lecturer.press("Save").page.get_by_test_id("stPopoverBody").get_by_test_id("stDownloadButton").click()
    saved.value.save_as(path := tmp_path / "lecture.json")
    assert json.loads(path.read_bytes())["view"]["setups"]["eliminate"]["first"] == ["Alarm"]

    student = tab(server).open("/sample")
    hands.upload(student, path.name, path.read_bytes())
    student.page.wait_for_url("**/eliminate")
    assert screen(student) == shown
    with live.Server(path) as started:
        assert screen(tab(started).open()) == shown
        assert screen(tab(started).open("/ask"))["path"] == "/ask"


def test_setting_up_an_example_does_not_put_it_under_recent_and_projector_stays_out_of_links(tab, server):
    lecturer = tab(server).open("/ask")
    draws(lecturer)
    hands.switch_predict(lecturer)
    address = link(lecturer)
    expect(recent(lecturer.open("/ask"))).to_have_count(0)
    shown = screen(lecturer)
    assert "Leave" in lecturer.press("Present").press("Projector").settle().open("/ask").key("bar").inner_text()
    assert screen(tab(server).open(address)) == shown


def test_a_document_under_recent_comes_back_as_it_was_set_up(app):
    app.open("/ask").click_node("Rain", "T").settle()
    write(app, "Question", "P(Cloudy | Sprinkler=F)")
    shown = screen(app)
    app.press("Examples").press("Burglary").settle()
    recent(app).get_by_role("button", name="Sprinkler Bayes net").click()
    assert screen(app) == shown


def later(tab, server, app, path):
    """The tab is closed, and another opened."""
    app.settle().page.close()
    return tab(server, beside=app).open(path)


def box(app, label):
    return app.page.get_by_role("textbox", name=label, exact=True)


def test_each_exercise_on_a_model_is_kept_and_listed_once(tab, server):
    lecturer, links = tab(server).open("/ask", example_document("burglary")), []
    questions = ["P(Earthquake | +Alarm)", "P(JohnCalls | +Burglary)"]
    for text in questions:
        write(lecturer, "Question", text)
        links.append(link(lecturer))
        lecturer.page.keyboard.press("Escape")
    student = tab(server).open(links[0])
    hands.step(student, "Back")
    for address in (links[1], links[0], links[1]):
        student.open("/count").open(address)
    write(student.open("/sample"), "Your random numbers", "0.31 0.58")
    student = later(tab, server, student, "/sample")
    expect(box(student, "Your random numbers")).to_have_value("0.31 0.58")
    expect(box(student.open("/ask"), "Question")).to_have_value(questions[1])
    expect(rows := recent(student)).to_have_count(2)
    expect(rows.first).to_contain_text("open now")
    rows.last.get_by_role("button", name="Burglary Bayes net").click()
    expect(box(student, "Question")).to_have_value(questions[0])

    write(lecturer.open("/count").open(links[1]), "Question", "P(Alarm)")
    lecturer = later(tab, server, lecturer, "/ask")
    expect(box(lecturer, "Question")).to_have_value("P(Alarm)")
    expect(recent(lecturer)).to_have_count(1)


def test_links_with_other_constraints_are_listed_apart(tab, server):
    lecturer, student = tab(server).open("/count"), tab(server)
    click(lecturer, "Typed constraints")
    for text in ("P or Q", "Q or R"):
        write(lecturer, "Constraints", text)
        student.open().open(link(lecturer))
        lecturer.page.keyboard.press("Escape")
    expect(recent(student)).to_have_count(2)


def test_what_is_typed_on_an_example_outlasts_a_closed_tab_and_a_link(tab, server):
    first = tab(server).open("/ask").press("Examples").press("Burglary").settle()
    write(first, "Question", "P(Earthquake | +Alarm)")
    second = later(tab, server, first, "/ask")
    expect(box(second, "Question")).to_have_value("P(Earthquake | +Alarm)")
    second.open().open("/ask", example_document("burglary"))
    expect(rows := recent(second)).to_have_count(2)
    rows.last.get_by_role("button", name="Burglary Bayes net").click()
    expect(box(second, "Question")).to_have_value("P(Earthquake | +Alarm)")


def test_questions_typed_in_two_tabs_on_one_document_are_both_kept(tab, server):
    first = tab(server).open("/ask", example_document("burglary"))
    second = tab(server, beside=first).open("/ask")
    for app, text in [(second, "P(Alarm)"), (first, "P(Earthquake)")]:
        app.page.bring_to_front()
        write(app, "Question", text)
    second.page.close()
    recent(first).last.get_by_role("button", name="Burglary Bayes net").click()
    expect(box(first, "Question")).to_have_value("P(Alarm)")
    expect(first.page.get_by_role("list", name="Recent documents").get_by_role("listitem")).to_have_count(2)


def test_a_lesson_outlasts_its_tab_whatever_another_tab_does(tab, server):
    first = tab(server).open("/random-numbers")
    other = tab(server, beside=first).open("/metropolis")
    first.page.bring_to_front()
    click(first, "Inverse CDF")
    write(first, "Density of x", "x^2")
    other.page.bring_to_front()
    metropolis(other)
    expect(box(later(tab, server, first, "/random-numbers"), "Density of x")).to_have_value("x^2")


def test_a_link_has_no_step_from_before_the_evidence_changed(tab, server):
    def go(app, title):
        return hands.visit(app, title).settle()

    lecturer = tab(server).open("/eliminate", example_document("asia"))
    forward(lecturer, 4)
    go(lecturer, "Workbench").click_node("smoke", "yes")
    student = tab(server).open(link(lecturer))
    lecturer.page.keyboard.press("Escape")
    assert screen(go(student, "Eliminate")) == screen(go(lecturer, "Eliminate"))


def test_a_links_constraints_stand_in_front_of_the_readers_own(tab, server):
    lecturer, student = tab(server).open("/count"), tab(server).open("/count")
    count(lecturer)
    click(student, "Typed constraints")
    write(student, "Constraints", "Mine or Yours")
    student.open(link(lecturer))
    expect(student.page.get_by_role("textbox", name="Constraints")).to_have_value("P or Q\nQ or R")
    student.press("Start from").page.get_by_text("Yours 1: Mine or Yours").click()
    expect(student.page.get_by_text("3 solutions among 4")).to_be_visible()
    expect(student.settle().press("Start from").page.get_by_text("Yours 1: P or Q Q or R")).to_be_visible()
