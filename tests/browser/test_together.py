import subprocess

import pytest
from playwright.sync_api import expect

from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from ex3_studio.studio.people import People
from tests.browser.steps import (
    append,
    choose,
    field,
    open_node,
    press,
    retype,
    row,
    saved,
    select_words,
    tab,
)
from tests.review.test_word import Word
from tests.support import EX3, add_scene, wait_until

PASSWORD = "a long password"
TEXT = "The tide came in.\n\nThe gulls went home."


def sign_in(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


@pytest.fixture
def scene(book):
    return add_scene(book, TEXT, "Maren waits.")


@pytest.fixture
def invite(page, new_page, scene):
    """The owner turns sign-in on, and invites somebody, who opens the scene in another browser."""
    open_node(page, scene)
    choose(page, "Book", "Share")
    page.get_by_label("Your name").fill("Olive")
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        press(page, "Turn sign-in on")

    def guest(name, role):
        choose(page, "Book", "Share")
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_role("dialog").get_by_role("combobox").select_option(role)
        press(page, "Invite")
        theirs = new_page()
        theirs.goto(page.get_by_label("Invitation").input_value())
        page.keyboard.press("Escape")
        theirs.get_by_label("Choose a password").fill(PASSWORD)
        press(theirs, "Accept the invitation")
        expect(theirs.get_by_role("link", name="Tides")).to_be_visible()
        open_node(theirs, scene)
        return theirs

    return guest


def test_two_people_type_in_one_scene_at_once(page, invite, book, scene):
    other = invite("Ann", "author")
    expect(row(page, "Scene 1")).to_contain_text("Ann")
    expect(other.get_by_role("button", name="Olive")).to_be_visible()
    append(page, "")
    select_words(other, 0, 0)
    for ours, theirs in zip(" It was late at night.", "Slowly, ever so slow. ", strict=True):
        page.keyboard.type(ours, delay=60)
        other.keyboard.type(theirs, delay=60)
    both = f"Slowly, ever so slow. {TEXT} It was late at night."
    for each in (page, other):
        expect(field(each, "Text")).to_have_text(both.replace("\n", ""))
    assert (book.state.text(scene), book.state.proposals) == (both, {})
    tab(page, "History")
    for name in ("Ann", "Olive"):
        expect(page.get_by_text(f"Type, by {name}").first).to_be_visible()


def test_two_edits_of_the_same_words_are_both_kept_and_shown(page, invite, book, scene):
    other = invite("Ann", "author")
    other.context.route("**/change/save", lambda route: route.abort())
    retype(other, "Text", TEXT.replace("tide", "fog"))
    retype(page, "Text", TEXT.replace("tide", "boat"))
    wait_until(lambda: page.wait_for_timeout(50) or "boat" in book.state.text(scene))
    other.context.unroute("**/change/save")
    expect(page.get_by_text("From Ann, while the same words")).to_be_visible()
    expect(field(page, "Proposal")).to_contain_text("The fog came in")
    expect(field(other, "Text")).to_contain_text("The boat came in")


def test_an_editors_outline_suggestion_goes_from_proposal_to_acceptance(page, invite, book, scene):
    editor = invite("Eve", "editor")
    expect(field(editor, "Summary")).not_to_be_editable()
    tab(editor, "Review")
    choose(editor, "Suggest", "Another title or summary")
    editor.get_by_label("Suggested summary").fill("Maren gives up waiting.")
    press(editor, "Suggest it")
    press(page, "1 waiting")
    expect(page.get_by_role("region", name="Suggestion")).to_contain_text("Eve would reword this")
    assert book.state.outline[scene].summary == "Maren waits."
    press(page, "Accept")
    expect(field(editor, "Summary")).to_have_value("Maren gives up waiting.")
    expect(editor.get_by_role("region", name="Suggestion")).to_have_count(0)


def test_an_editor_comments_suggests_prose_and_tries_a_scene(page, invite, book, scene):
    editor = invite("Eve", "editor")
    for each in (page, editor):
        tab(each, "Review")
    field(editor, "Text").get_by_text("gulls").dblclick(position={"x": 50, "y": 10})
    editor.get_by_label("New comment").fill("<b>Which</b> gulls?")
    press(editor, "Comment")
    expect(page.locator(".commented")).to_have_text("gulls")
    expect(page.get_by_role("region", name="Comment")).to_contain_text("Eve <b>Which</b> gulls?")
    page.get_by_label("Reply").fill("Herring.")
    page.keyboard.press("Enter")
    expect(editor.get_by_role("region", name="Comment")).to_contain_text("Olive Herring.")
    press(editor, "Resolve")
    expect(page.locator(".commented")).to_have_count(0)

    choose(editor, "Suggest", "Changes to the text")
    retype(editor, "Your version", TEXT.replace("came", "crept"))
    press(editor, "Suggest these changes")
    press(page, "Accept")
    expect(field(editor, "Text")).to_contain_text("crept in")

    choose(editor, "Suggest", "Try it as I would have it")
    editor.get_by_label("Your summary").fill("Maren swims.")
    press(editor, "Expand it")
    expect(editor.get_by_role("region", name="Trial")).to_contain_text("She took")
    assert (book.state.proposals, book.state.outline[scene].summary) == ({}, "Maren waits.")
    press(editor, "Suggest this to the author")
    expect(page.get_by_role("region", name="Suggestion")).to_have_count(2)


def test_a_revoked_readers_page_stops_following_the_book(page, invite):
    reader = invite("Rex", "reader")
    expect(field(reader, "Text")).to_have_attribute("contenteditable", "false")
    choose(page, "Book", "Share")
    press(page, "Revoke")
    expect(reader.get_by_role("alert")).to_contain_text("not signed in")


def test_a_word_file_comes_back_on_the_page(page, book, scene, tmp_path):
    word = Word(book, tmp_path / "out.docx")
    word.replace("came", "crept")
    word.replace("home", "inland")
    open_node(page, scene)
    choose(page, "Book", "Awaiting the author")
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(word.saved())
    press(page, "Accept all 2 of Eve's changes to the prose")
    expect(field(page, "Text")).to_have_text("The tide crept in.The gulls went inland.")


def test_killing_the_server_in_the_middle_of_typing_loses_nothing(browser, home):
    NewBook().create(home.books / "Tides")
    with Book.open(home.books / "Tides") as book:
        scene = add_scene(book, "One.")
    People(home.people).set_owner("Olive", PASSWORD)

    def serve(port):
        command = [*EX3, "serve", "--no-browser", "--port", str(port)]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        return server, server.stdout.readline().split()[4].rstrip("/")

    server, address = serve(0)
    try:
        with browser.new_context(base_url=address) as context:
            page = context.new_page()
            page.goto(f"/desk?book=Tides#{scene}")
            sign_in(page, "Olive")
            append(page, " Two.")
            server.kill()
            server.communicate()
            page.keyboard.type(" Three.")
            expect(page.locator("#saved")).to_contain_text("Not saved")
            server, _ = serve(address.rpartition(":")[2])
            page.keyboard.type(" Four.")
            saved(page)
    finally:
        server.kill()
        server.communicate()
    state = Book.read(home.books / "Tides")
    assert (state.text(scene), state.proposals) == ("One. Two. Three. Four.", {})
