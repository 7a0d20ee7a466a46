from markdown_it import MarkdownIt

from ex3_studio.formats.export import exported
from tests.support import add_scene, type_in


def test_text_stays_text_and_italics_stay_italics(book):
    scene = add_scene(book, "<b>Hi</b> ![x](y.png) &amp; *so*\n# one\n1. two\n    `three`")
    add_scene(book, "Second.")
    type_in(book, scene, "SECRET", "notes")
    type_in(book, "book", "A *<i>\ntitle #", "title")
    assert MarkdownIt().render(exported(book.state, ".md").decode()).splitlines() == [
        "<h1>A *&lt;i&gt; title #</h1>",
        "<p>&lt;b&gt;Hi&lt;/b&gt; ![x](y.png) &amp;amp; <em>so</em></p>",
        "<p># one</p>",
        "<p>1. two</p>",
        "<p>`three`</p>",
        "<hr />",
        "<p>Second.</p>",
    ]
