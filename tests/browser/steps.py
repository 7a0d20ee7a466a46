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


def choose(page, menu, command):
    page.locator("summary", has_text=menu).click()
    press(page, command)


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def select_words(page, start, length):
    field(page, "Text").click()
    page.keyboard.press("ControlOrMeta+Home")
    for key in ["ArrowRight"] * start + ["Shift+ArrowRight"] * length:
        page.keyboard.press(key)


def selected_words(page, words):
    page.wait_for_function("(words) => getSelection().toString() === words", arg=words)


def row(page, label):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(label, exact=True))
