"""Every prompt and its reply, kept so that no question is paid for twice."""

import hashlib
import json
import threading
from pathlib import Path
from typing import Any

from pyragym.envs.errors import UserError
from pyragym.envs.files import append_bytes, check_output, naming_the_file

FORMAT = "pyragym-transcript"
_FIRST_BYTES = json.dumps({"format": FORMAT}).removesuffix("}").encode()

Question = dict[str, Any]  # the model's name, the game's key, the move, the attempt and the prompt


class Transcript:
    """In a file of JSON Lines, or else in `entries`."""

    def __init__(self, file: str | Path | None) -> None:
        self.path = None if file is None else check_output(file, ".jsonl")
        self.entries: list[dict[str, Any]] = []
        self._replies, self._lock = dict[bytes, str](), threading.Lock()
        if self.path:
            self._load(self.path)

    def reply_to(self, question: Question) -> str | None:
        return self._replies.get(_digest(question))

    def add(self, question: Question, reply: str) -> None:
        entry = {"format": FORMAT, "question": question, "reply": reply}
        with self._lock:
            if self.path:
                append_bytes(self.path, f"{json.dumps(entry)}\n".encode())
                self._replies[_digest(question)] = reply
            else:
                self.entries.append(entry)

    def _load(self, path: Path) -> None:
        line = b"\n"
        with naming_the_file(path), path.open("a+b") as file:
            file.seek(0)
            for number, line in enumerate(file, 1):
                if not _FIRST_BYTES.startswith(line.strip()[: len(_FIRST_BYTES)]):
                    raise UserError(f"{path}, line {number}, is not part of a transcript")
                try:
                    entry = json.loads(line)
                    self._replies[_digest(entry["question"])] = entry["reply"]
                except (ValueError, KeyError):
                    continue  # cut short by a kill, so its question is asked again
            if not line.endswith(b"\n"):
                file.write(b"\n")


def _digest(question: Question) -> bytes:
    return hashlib.sha256(json.dumps(question).encode()).digest()
