"""Making a web page in the app."""

from playwright.sync_api import expect

from tests import live
from tests.browser import hands
from tests.supply import needs_runtime


@needs_runtime
def test_share_on_loopback_offers_a_page_which_is_made_while_the_user_works(app, tmp_path):
    share = app.open().press("Share").key("share")
    expect(share).to_contain_text("The link works only on this machine")
    app.press("Make the web page").page.keyboard.press("Escape")
    hands.choose(app.settle().press("Save"), "Save", "Web page")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="MB)").click()
    assert download.value.suggested_filename == "Sprinkler.html"
    download.value.save_as(page := tmp_path / "page.html")
    app.page.goto(page.as_uri())
    expect(app.page.get_by_role("button", name="Rain = T, 70.8%")).to_be_attached()  # Russell and Norvig's wet grass.


def test_on_the_network_only_a_lesson_offers_it_under_share(app, server):
    app.url = f"http://{live.CLASSROOM}:{server.port}"
    for path, offers in [("/", 0), ("/random-numbers", 1)]:
        share = app.open(path).press("Share").settle().key("share")
        expect(share).to_contain_text("This link opens")
        expect(share).not_to_contain_text("only on this machine")
        expect(share.get_by_role("button", name="Make the web page")).to_have_count(offers)
