"""What every view shares: text made safe for HTML, and the page round it."""

import base64
import hashlib
import html
import re
from importlib import resources

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


def escape(text: str) -> str:
    """Escape text for an element or a quoted attribute. HTML has no way to hold NUL or a lone
    surrogate, and reads a bare CR as LF."""
    return _UNWRITABLE.sub("\ufffd", html.escape(text)).replace("\r", "&#13;")


def fragment(body: str) -> str:
    """Return HTML to embed, as in a notebook. It has no script, and styles only itself."""
    return f'<style>{_asset("view.css")}</style><div class="seqlabel">{body}</div>'


def page(title: str, controls: str, body: str) -> str:
    """Return a whole page, whose policy lets the browser fetch nothing and run only our script."""
    script = _asset("controls.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    style = _asset("view.css") + _asset("page.css")
    start = head(title, style, f"; script-src 'sha256-{digest}'")
    return f"""{start}
<body class="seqlabel">
<form autocomplete="off">{controls}</form>
<main>{body}</main>
<script>{script}</script>
</body>
</html>
"""


def head(title: str, style: str, also_allowed: str = "") -> str:
    """Return a page up to its body, with a policy that lets the browser fetch nothing."""
    policy = f"default-src 'none'; style-src 'unsafe-inline'{also_allowed}"
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style>
</head>"""


def _asset(name: str) -> str:
    return resources.files("seqlabel.view").joinpath(name).read_text(encoding="utf-8")
