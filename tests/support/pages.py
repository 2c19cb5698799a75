"""Reading a report back: its tags, its texts, and the texts in each chart."""

import base64
from html.parser import HTMLParser
from xml.etree import ElementTree


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.charts = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            if name in ("src", "href"):
                svg = base64.b64decode(
                    value.removeprefix("data:image/svg+xml;base64,"), validate=True
                )
                self.charts.append(
                    [text.strip() for text in ElementTree.fromstring(svg).itertext()]
                )

    def handle_data(self, data):
        self.texts.append(data.strip())
