"""HTML, escaped HTML and Markdown to plain text."""

import html
import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BLOCKS = (
    "address,article,aside,blockquote,caption,center,dd,details,div,dl,dt,fieldset,figcaption,"
    "figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,li,main,nav,ol,option,p,pre,section,summary,"
    "table,ul"
)
_HIDDEN = ["head", "iframe", "noscript", "script", "style", "svg", "template", "title"]
_INLINE = "a,b,body,code,em,font,html,i,img,mark,small,span,strong,sub,sup,td,th,tr,u"
_NAMES = "|".join([*_BLOCKS.split(","), *_INLINE.split(","), *_HIDDEN])

# A bare opening tag proves little: "List<Option>", "<ADDRESS>" and "a <table> element" are text.
_TAG = rf"/(?:{_NAMES})\s*+GT|(?:br|hr|li|p)\s*+/?GT|(?:{_NAMES}|br)\s++[\w-]++=|!--|!doctype"
_HTML = re.compile("<(?:{})".format(_TAG.replace("GT", ">")), re.I)
_ESCAPED_HTML = re.compile(
    "&(amp;)?(?:lt|#60|#x3c);(?:{})".format(_TAG.replace("GT", "(?:>|&(?:amp;)?(?:gt|#62|#x3e);)")),
    re.I,
)
_LAYOUT_TAG = re.compile(r"<(?:p|div|li|td)[\s>]", re.I)
_PRE_TAG = re.compile(r"<pre[\s>]", re.I)
_CELL_TAG = re.compile(r"<(/?)t[dh](?=[\s>])", re.I)
_CAPITALISED_TAG = re.compile(r"<(?!(?i:br|hr|li|p|td|th|tr|ul|div|body|html)>)([A-Z]\w*+)>")
_CLOSING_TAG = re.compile(r"</(\w+)")
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
# Building a tree is quadratic in its depth, so the parser gets at most 500 tags at a time.
_PIECE = re.compile(
    r"(?:(?:<(script|style|svg|head)[\s>].*?(?:</\1|<body|\Z)|<!--.*?(?:-->|\Z)|<|\A)[^<]*){1,500}",
    re.I | re.S,
)
# Marks put into the tree. Both are blanks to Python, so none survives from the source.
_EDGE, _ITEM = "\x1e", "\x1f"
_EDGES = re.compile(f"(?:\n ?)?[{_EDGE}{_ITEM}][{_EDGE}{_ITEM} ]*")

# Each alternative opens with a literal, which lets the search skip ordinary text quickly.
_MARKDOWN = re.compile(
    r"\*(?<![\w*]\*)(?:\*\*?[^\s*][^*]*+\*\*|[^\W\d][^*\n]*+(?<=\S)\*(?![\w*]))"
    r"|_(?<!\w_)_?[A-Z][^_\n]*+(?<=\S)__?(?!\w)"
    r"|`(?<!\w`)[^`\n]++`(?!\w)"
    r"|#(?<![^\n]#)#{0,5} +[^\sa-z]"
    r"|\\(?<![:\\]\\)(?:[-+*_#&()\[\]|!]|\.(?!\w))"
    r"|\]\((?:https?:|mailto:|www\.|[/#])"
    r"|\| ?:?---"
)
_RULE = re.compile(r"[-=*_|:`~\s]*")
_HEADING_OR_QUOTE = re.compile(r"^(?:> )*(?:#{1,6}(?: |$))?")
_LIST_MARK = re.compile(r"^[*+] +")
_CELL_BAR = re.compile(r"(?<!\\)\|")
# Scrapers write bold that CommonMark rejects, as in "**Location:**Dallas".
_BOLD = re.compile(r"(?<!\\)\*{2,}")
_INLINE_MARK = re.compile(r"[*_`\[\\&<]")
_INLINE_RUN = re.compile(r".{1,2000}(?: |$)|.{1,2000}")


def plain_text(text: str) -> str:
    """The text that a reader of the HTML or Markdown would see. Other text comes back unchanged.

    Evidence offsets count code points in this text.
    """
    if "&" in text and not _HTML.search(text) and (escaped := _ESCAPED_HTML.search(text)):
        text = _decode_entities(_decode_entities(text) if escaped[1] else text)
    if _HTML.search(text):
        if _LAYOUT_TAG.search(text):
            return _from_html(text, keep_lines=bool(_PRE_TAG.search(text)))
        # Only a stray <b> or <br>: the lines are the author's own, and may be Markdown.
        text = _from_html(text, keep_lines=True)
    if _MARKDOWN.search(text):
        return _from_markdown(text)
    return _decode_entities(text)


def _decode_entities(text: str) -> str:
    """Unlike `html.unescape`, this leaves "?a=1&copy=2" alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " "), text)


def _from_html(source: str, *, keep_lines: bool) -> str:
    lines = source.splitlines() if keep_lines else [source]
    source = "\n".join(" ".join(line.split()) for line in lines)
    if _CAPITALISED_TAG.search(source):  # Authors forget to escape "List<String>".
        closed = set(_CLOSING_TAG.findall(source.lower()))
        source = _CAPITALISED_TAG.sub(
            lambda tag: tag[0] if tag[1].lower() in closed else html.escape(tag[0]), source
        )
    # The parser would ignore a cell whose table began in an earlier piece.
    source = _CELL_TAG.sub(r"<\1div", source)
    text = "".join(_marked_text(piece[0]) for piece in _PIECE.finditer(source))
    text = _EDGES.sub(lambda edges: "\n- " if _ITEM in edges[0] else "\n", text)
    return _tidy(text.split("\n"))


def _marked_text(source: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser("<body>" + source.encode(errors="replace").decode())
    tree.strip_tags(_HIDDEN)
    for node in tree.css(f"{_BLOCKS},br"):
        if node.tag == "br":
            node.insert_before("\n")
        else:
            is_item = node.tag == "li" and node.text().strip()
            node.insert_before(_ITEM if is_item else _EDGE)
            node.insert_after(_EDGE)
    return tree.body.text() if tree.body else ""


def _from_markdown(source: str) -> str:
    """Line by line: postings indent and break lines freely, and most lines need no parser."""
    lines = []
    for line in source.splitlines():
        line = _BOLD.sub("", line).strip()
        line = _LIST_MARK.sub("- ", _HEADING_OR_QUOTE.sub("", line))
        if _RULE.fullmatch(line):
            lines.append("")
        else:
            cells = _CELL_BAR.split(line.strip("|")) if line.startswith("|") else [line]
            lines += map(_inline_text, cells)
    return _tidy(lines)


def _inline_text(line: str) -> str:
    if not _INLINE_MARK.search(line):
        return line
    return "".join(
        token.content
        for run in _INLINE_RUN.findall(line)  # The parser is quadratic in a line's length.
        for parent in _markdown_parser().parseInline(run)
        for token in parent.children or ()
    )


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 4})
    parser.parseInline("*a* `b`")  # Its rule tables fill on first use, which is not thread-safe.
    return parser


def _tidy(lines: list[str]) -> str:
    text = "\n".join(" ".join(line.split()) for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
