"""HTML that has no menus to leave out: an e-mail's body, or a book's chapter."""

from core.reading.html.blocks import joined_blocks, lay_out
from core.reading.html.tree import clear, parse_html
from core.reading.markdown import web_links
from core.reading.parts import Unread
from core.types import Document


def read_whole(html: str) -> Document:
    root = parse_html(f"<body>{html}")
    clear(root)
    blocks = lay_out(root).blocks
    links = ((a.get("href", ""), a.text_content()) for block in blocks for a in block.links)
    unread = Unread()
    for source in root.xpath("//img/@src[starts-with(., 'data:')]"):
        unread.add_stored_picture(source.encode())
    return Document(text=joined_blocks(blocks), links=web_links(links, ""), gaps=unread.gaps())
