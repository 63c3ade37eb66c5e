"""How a result shows in a notebook."""

import html


def framed(page: str) -> str:
    """A frame keeps the page's styles, element ids and scripts apart from the notebook and from other pages."""
    return (
        f'<iframe sandbox="allow-scripts" title="opcost report" srcdoc="{html.escape(page)}"'
        ' style="width: 100%; height: 900px; border: 0; resize: vertical; overflow: auto"></iframe>'
    )


class Preformatted:
    """Shows in a notebook as it prints."""

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
