"""Finished pieces of work, kept so that none is done twice: a model's replies, and trials."""

import hashlib
import json
import threading
from pathlib import Path
from typing import Any

from pyragym.envs.errors import UserError
from pyragym.envs.files import append_bytes, naming_the_file

Question = dict[str, Any]  # all that the reply depends on


class Ledger:
    """A file of JSON Lines, with a question and its reply on each. Lines are only ever added.

    Without a file, they are kept in `entries`, and none is looked up.
    """

    def __init__(self, path: Path | None, kind: str) -> None:
        self.path, self._kind, self._format = path, kind, {"format": f"pyragym-{kind}"}
        self.entries: list[dict[str, Any]] = []
        self._replies, self._lock = dict[bytes, Any](), threading.Lock()
        if path:
            self._load(path)

    def reply_to(self, question: Question) -> Any:
        return self._replies.get(_digest(question))

    def add(self, question: Question, reply: Any) -> None:
        entry = self._format | {"question": question, "reply": reply}
        with self._lock:
            if self.path:
                append_bytes(self.path, f"{json.dumps(entry)}\n".encode())
                self._replies[_digest(question)] = reply
            else:
                self.entries.append(entry)

    def _load(self, path: Path) -> None:
        line, first_bytes = b"\n", json.dumps(self._format).removesuffix("}").encode()
        with naming_the_file(path), path.open("a+b") as file:
            file.seek(0)
            for number, line in enumerate(file, 1):
                if not first_bytes.startswith(line.strip()[: len(first_bytes)]):
                    raise UserError(f"{path}, line {number}, is not part of a {self._kind}")
                try:
                    entry = json.loads(line)
                    self._replies[_digest(entry["question"])] = entry["reply"]
                except (ValueError, KeyError):
                    continue  # cut short by a kill, so its question is asked again
            if not line.endswith(b"\n"):
                file.write(b"\n")


def _digest(question: Question) -> bytes:
    return hashlib.sha256(json.dumps(question).encode()).digest()
