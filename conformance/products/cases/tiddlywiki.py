"""TiddlyWiki: a wiki in one page, with its own widget tree and an editor inside a frame."""

INSTALL = ["npm", "tiddlywiki@5.4.1"]
FILES = {"Neap tides.tid": "title: Neap tides\n\nThey follow the ''quarter'' moon.\n"}
START = """
tiddlywiki wiki --init server
mkdir wiki/tiddlers
mv *.tid wiki/tiddlers
exec tiddlywiki wiki --listen host=127.0.0.1 port=$PORT
"""
HOME = ("/", "Welcome to TiddlyWiki")
TASKS = {
    "search": [
        ("fill", "css", ".tc-sidebar-search input", "neap"),
        ("click", "link", "Neap tides"),
        ("see", "They follow the quarter moon"),
    ],
    "write a note": [
        ("goto", "/"),
        ("click", "css", ".tc-page-controls button"),
        ("fill", "css", "input.tc-titlebar", "Berths"),
        ("fill", "textbox", "Type the text for this tiddler", "There are twelve."),
        ("press", "Control+Enter"),
        ("api", "/recipes/default/tiddlers/Berths", "There are twelve."),
    ],
}
