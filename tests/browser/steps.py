"""What a user does on the page, in a line each."""

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def retype(page, label, text):
    field(page, label).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def append(page, text, label="Text"):
    field(page, label).click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type(text)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def open_node(page, node="book", book="Tides"):
    page.goto("about:blank")
    page.goto(f"/desk?book={book}#{node}")
    expect(page.locator(f"main[data-node='{node}']")).to_be_visible()
