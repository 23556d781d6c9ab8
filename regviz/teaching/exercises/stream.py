"""A random stream that depends only on SHA-256, and so not on the platform or on any library."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count


def normalize_identifier(text: str) -> str:
    """Return a key that ignores case, outer whitespace and the Unicode normalization form."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).strip().casefold())


class RandomStream:
    def __init__(self, *key: str | int) -> None:
        self._key, self._counter = json.dumps(key).encode(), count()

    def draw_integer(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, inclusive."""
        digest = hashlib.sha256(b"%b:%d" % (self._key, next(self._counter))).digest()
        return low + int.from_bytes(digest) % (high - low + 1)

    def draw_seed(self) -> int:
        return self.draw_integer(0, 2**31 - 1)

    def draw_item[T](self, items: Sequence[T]) -> T:
        return items[self.draw_integer(0, len(items) - 1)]

    def draw_permutation[T](self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.draw_seed())
