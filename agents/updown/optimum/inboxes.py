"""What one layout leaves for another that a pass comes to later.

A *page* is a row of some array that the pass owns. Each layout's pages form a linked list. Pages
are used again as soon as they have been read, so the memory in use is only that of those waiting.
"""

from typing import NamedTuple

import numpy as np

from pyragym.kit import Array, inline

_NO_PAGE = -1
_FREED, _UNUSED = range(2)


class Inboxes(NamedTuple):
    first: Array  # by layout: a page
    next: Array  # by page
    slot: Array  # by page: that of the play between the two layouts
    spare: Array  # the first in a list of freed pages, and the first page that was never used
    reserve: int  # the most pages that one layout can post


def new_inboxes(layouts: int, pages: int, reserve: int) -> Inboxes:
    first, spare = np.full(layouts, _NO_PAGE, np.int32), np.array([_NO_PAGE, 0])
    return Inboxes(first, np.empty(pages, np.int32), np.empty(pages, np.int8), spare, reserve)


@inline
def has_room(inboxes: Inboxes) -> bool:
    """For all that the next layout may post."""
    return bool(inboxes.spare[_UNUSED] + inboxes.reserve <= len(inboxes.next))


@inline
def post(inboxes: Inboxes, layout: int, slot: int) -> int:
    """Put a page in a layout's inbox, and return it for the caller to fill."""
    page = inboxes.spare[_FREED]
    if page == _NO_PAGE:
        page = inboxes.spare[_UNUSED]
        inboxes.spare[_UNUSED] += 1
    else:
        inboxes.spare[_FREED] = inboxes.next[page]
    inboxes.next[page], inboxes.slot[page] = inboxes.first[layout], slot
    inboxes.first[layout] = page
    return int(page)


@inline
def has_page(inboxes: Inboxes, layout: int) -> bool:
    return bool(inboxes.first[layout] != _NO_PAGE)


@inline
def take(inboxes: Inboxes, layout: int) -> int:
    """Take the last page that was posted to a layout. It stays whole until the next `post`."""
    page = inboxes.first[layout]
    inboxes.first[layout], inboxes.next[page] = inboxes.next[page], inboxes.spare[_FREED]
    inboxes.spare[_FREED] = page
    return int(page)
