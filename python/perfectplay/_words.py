"""Splits an input or a program's output into words, which ASCII white space separates."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from typing import Any

from ._errors import ReadError

# How many words are converted at once. One by one, a long list takes several times as long.
BATCH = 1024
# Converting a number takes quadratic time, so a longer one is refused unread.
LONGEST_NUMBER = 4096
BYTE_ORDER_MARK = b"\xef\xbb\xbf"

_ROOM_PER_INTEGER = 24
_SHOWN_BYTES = 40
_SHOWN_WORDS = 30

# These match everywhere, and so never return `None`.
_match_space: Callable[..., Any] = re.compile(rb"\s*").match
_match_word: Callable[..., Any] = re.compile(rb"\s*(\S*)").match
_CANONICAL_INTEGER = re.compile(rb"0|-?[1-9][0-9]*")


def shown(word: bytes) -> str:
    """A word for a message: quoted, printable and short."""
    text = repr(word[:_SHOWN_BYTES].decode(errors="replace"))
    return f"{text}..." if len(word) > _SHOWN_BYTES else text


class Words:
    """An input in any layout. Line ends only tell an empty word from the word after it."""

    noun = "input"
    ignores_case = False
    is_exact = False
    # `int` alone would also take underscores.
    integer_pattern = re.compile(rb"[+-]?[0-9]+")

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0
        # Both count from the last word: the lines that the rules have ended, and those passed.
        self._ended_lines = 0
        self._passed_lines = 0

    def take(self, longest: int) -> bytes:
        """The next word, or none at the end. One of over `longest` bytes may be cut, after that."""
        match = _match_word(self._data, self._at)
        word: bytes = match[1]
        self._at = match.end()
        if self._at == len(self._data):
            word = self._complete(word, longest)
        self._ended_lines = self._passed_lines = 0
        return word

    def end_line(self) -> None:
        self._ended_lines += 1

    def at_end(self) -> bool:
        while not self._skip_space():
            if not self._refill():
                return True
        return False

    def has_word_in_line(self) -> bool:
        """Whether a word follows, in the line that the rules have come to."""
        while not self._skip_space() and self._passed_lines <= self._ended_lines:
            if not self._refill():
                return False
        return self._passed_lines <= self._ended_lines

    def take_integers(
        self, rows: int, width: int, are_legal: Callable[[list[int]], bool]
    ) -> list[int] | None:
        """Takes rows of canonical integers at once, and leaves the last row's line open.

        In any doubt it takes nothing, so that reading them one by one can name the fault.
        """
        words, end = self._peek(rows * width, rows * width * _ROOM_PER_INTEGER)
        try:
            values = list(map(int, words))
        except ValueError:
            return None
        if not values or not self._is_spelt(values, width, words, end) or not are_legal(values):
            return None
        self._advance(words, end)
        return values

    def finish(self) -> None:
        if word := self.take(_SHOWN_BYTES):
            raise ReadError(f"found {shown(word)} after the last case")

    def _refill(self) -> bool:
        """Replaces the data, which is used up, if there is more."""
        return False

    def _complete(self, start: bytes, longest: int) -> bytes:
        """A word whose `start`, which may be empty, was the end of the data."""
        pieces, size = [start], len(start)
        while self._at == len(self._data) and size <= longest and self._refill():
            if size and self._data[:1].isspace():
                break
            match = _match_word(self._data)
            pieces.append(match[1])
            size += len(pieces[-1])
            self._at = match.end()
        return b"".join(pieces)

    def _skip_space(self) -> bool:
        """Returns whether the data goes on."""
        end: int = _match_space(self._data, self._at).end()
        self._passed_lines += self._data.count(b"\n", self._at, end)
        self._at = end
        return end < len(self._data)

    def _peek(self, count: int, room: int) -> tuple[list[bytes], int]:
        """The next words and their end, or none unless all are whole within `room` bytes."""
        window = self._data[self._at : self._at + room]
        words = window.split(None, count)
        if len(words) > count:
            window = window[: -len(words.pop())]
        if len(words) < count or not window[-1:].isspace():
            return [], self._at
        return words, self._at + len(window.rstrip())

    def _is_spelt(self, values: list[int], width: int, words: list[bytes], end: int) -> bool:
        return b" ".join(words) == " ".join(map(str, values)).encode()

    def _advance(self, words: list[bytes], end: int) -> None:
        self._at = end
        self._ended_lines = self._passed_lines = 0


class ExactWords(Words):
    """An input that must have exactly the spaces and line feeds that the rules describe."""

    is_exact = True
    integer_pattern = _CANONICAL_INTEGER

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._last_end = 0

    def line_number(self) -> int:
        return self._data.count(b"\n", 0, self._last_end) + 1

    def take(self, longest: int) -> bytes:
        gap = self._gap()
        if word := super().take(longest):
            self._require_gap(gap, self._at - len(word))
            self._last_end = self._at
        return word

    def finish(self) -> None:
        gap = b"\n" * max(self._ended_lines, 1)
        super().finish()
        self._require_gap(gap, len(self._data))

    def _gap(self) -> bytes:
        """What must come before the next word."""
        return b"\n" * self._ended_lines or (b" " if self._last_end else b"")

    def _require_gap(self, gap: bytes, end: int) -> None:
        if (found := self._data[self._last_end : end]) != gap:
            raise ReadError(f"expected the white space {shown(gap)}, found {shown(found)}")

    def _is_spelt(self, values: list[int], width: int, words: list[bytes], end: int) -> bool:
        layout = (("%d " * width)[:-1] + "\n") * (len(values) // width)
        text = (layout[:-1] % tuple(values)).encode()
        return self._data[self._last_end : end] == self._gap() + text

    def _advance(self, words: list[bytes], end: int) -> None:
        super()._advance(words, end)
        self._last_end = end


class ProgramWords(Words):
    """A program's output. `receive` waits for its next bytes, and returns none at the end.

    It is called only when a word is needed, and a flood of output takes no memory.
    """

    noun = "output"
    ignores_case = True
    integer_pattern = _CANONICAL_INTEGER

    def __init__(self, receive: Callable[[], bytes]) -> None:
        super().__init__(b"")
        self._receive = receive
        self._recent: deque[bytes] = deque(maxlen=_SHOWN_WORDS + 1)

    def skip_byte_order_mark(self) -> None:
        while len(self._data) < len(BYTE_ORDER_MARK) and (more := self._receive()):
            self._data += more
        self._data = self._data.removeprefix(BYTE_ORDER_MARK)

    def take(self, longest: int) -> bytes:
        if word := super().take(longest):
            self._recent.append(word)
        return word

    def take_if_equal(self, expected: list[bytes]) -> bool:
        """Takes many words at once, if they are these in any case. In doubt it takes none."""
        text = b" ".join(expected)
        words, end = self._peek(len(expected), 2 * len(text) + _ROOM_PER_INTEGER)
        if b" ".join(words).lower() != text.lower():
            return False
        self._advance(words, end)
        return True

    def start_case(self) -> None:
        self._recent.clear()

    def words_of_case(self) -> str:
        """The last words that were read in this case, for a message."""
        words = [
            word[:_SHOWN_BYTES].decode(errors="replace") + "..." * (len(word) > _SHOWN_BYTES)
            for word in self._recent
        ]
        if len(words) > _SHOWN_WORDS:
            words[0] = "..."
        return " ".join(words)

    def _refill(self) -> bool:
        self._data, self._at = self._receive(), 0
        return bool(self._data)

    def _advance(self, words: list[bytes], end: int) -> None:
        super()._advance(words, end)
        self._recent.extend(words[-_SHOWN_WORDS - 1 :])
