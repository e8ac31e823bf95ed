from playwright.sync_api import expect

from inference import formats
from tests.browser import hands
from tests.formats.samples import weather


def upload(app, data):
    app.open().press("Open").settle()
    app.page.locator("input[type=file]").set_input_files({"name": "x.bif", "mimeType": "text/plain", "buffer": data})


def name_encoding(app, typed):
    app.settle().page.get_by_role("combobox", name="Encoding").click()
    app.page.keyboard.type(typed)
    app.page.get_by_role("option", name=typed).first.click()


def variables(app):
    return app.settle().canvas("network.body.data.nodes.getIds()")


def test_a_garbled_file_is_read_again_until_it_is_right(app):
    upload(app, weather("天气", "晴", "雨").encode("gbk"))
    expect(app.key("notice-info")).to_contain_text("(cp1252) was assumed")
    name_encoding(app, "Cyrillic")
    expect(app.key("notice-info")).to_contain_text("read as cp1251")
    name_encoding(app, "gbk")
    expect(app.key("notice-info")).to_contain_text("read as gbk")
    assert variables(app) == ["v:天气"]
    app.press("Dismiss").settle().press("Open")
    expect(app.key("recents").get_by_text("x", exact=True)).to_have_count(1)


def test_a_refused_file_opens_once_its_encoding_is_chosen(app):
    upload(app, weather("天気", "晴れ", "曇り").encode("shift_jis"))
    expect(app.key("notice-error")).to_contain_text("name its encoding")
    name_encoding(app, "utf-16-le")
    expect(app.key("notice-error")).not_to_contain_text("Western European")
    assert "v:Rain" in variables(app)
    name_encoding(app, "shift_jis")
    expect(app.key("notice-info")).to_contain_text("read as cp932")
    assert variables(app) == ["v:天気"]


def test_a_table_from_a_spreadsheet_in_another_encoding(app):
    hands.tab(app.open(document=formats.read(weather("天气", "晴", "雨").encode(), "x.bif").document), "Fill")
    app.page.get_by_text("CSV file").click()
    data = "雨,晴\n0.1,0.9\n".encode("gbk")
    app.page.locator("input[type=file]").set_input_files({"name": "t.csv", "mimeType": "text/csv", "buffer": data})
    expect(app.key("notice-error")).to_contain_text("name its encoding")
    name_encoding(app, "gbk")
    expect(app.key("notice-info")).to_contain_text("read as gbk")
    app.settle().click_node("天气", "晴")
    expect(app.page.get_by_text("P(evidence) = 0.9")).to_be_visible()
