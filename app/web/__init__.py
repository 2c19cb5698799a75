"""The browser's face of a `Session`: a local server, and the page that it serves from static/."""
