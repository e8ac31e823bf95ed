from playwright.sync_api import expect

from tests.browser import hands

FILL = """() => {
  let filler = "";
  for (let more = 2 ** 23; more > 500; more /= 2) {
    try {
      sessionStorage.setItem("filler", filler + "x".repeat(more));
      filler += "x".repeat(more);
    } catch {}
  }
}"""


def test_the_user_hears_once_that_cases_will_not_survive_a_reload(app):
    rows = "".join(f"{number * 7919 % 10007},{'TF'[number % 2]}\n" for number in range(2000))
    app.open("/learn").page.evaluate(FILL)
    hands.upload(app, "days.csv", f"Height,Rain\n{rows}".encode())
    expect(app.key("notice-info")).to_contain_text("a reload will lose them")
    app.settle().press("Dismiss").settle()
    hands.visit(app, "Ask").settle()
    expect(app.key("notice-info")).to_have_count(0)
