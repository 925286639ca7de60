"""Plots, and how a notebook is shown them."""

import base64
import html
from pathlib import Path

from ._values import File


def image_html(content: bytes, kind: str, description: str) -> str:
    """An image that needs no file. A notebook would strip an SVG that stood in the page itself."""
    source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<img alt="{html.escape(description)}" style="max-width:100%" src="{source}">'


class Plot:
    """A figure, whose text is `svg`. A notebook shows it."""

    def __init__(self, svg: str):
        self.svg = svg

    def save(self, path: File) -> None:
        """Writes the figure as SVG."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def __repr__(self) -> str:
        return "<crownshy.Plot>"

    def _repr_svg_(self) -> str:
        return self.svg
