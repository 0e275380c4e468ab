"""Zeroing the unused middle of each SQLite page.

`secure_delete` wipes a row where it is, but not the copies that it left behind when its page was rearranged. `VACUUM`
would, but it rewrites the whole file by way of a temporary one. The layout is that of sqlite.org/fileformat.html.
"""

import os
import struct

_BLOCK_BYTES = 2**22
# By the first byte of a B-tree page. Every other kind of page begins with a zero in a file of under 2**24 pages.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}


def zero_slack(descriptor: int, page_bytes: int) -> None:
    """Zero each page's unused bytes. Nothing may write meanwhile; readers may go on, as they never look at them.

    The descriptor must stay open as long as the connection, since closing it would drop SQLite's locks too.
    """
    # The first page holds only the schema.
    for offset in range(page_bytes, os.fstat(descriptor).st_size, _BLOCK_BYTES):
        block = os.pread(descriptor, _BLOCK_BYTES, offset)
        for page in range(0, len(block) - page_bytes + 1, page_bytes):
            kind, _, cells, content_at = struct.unpack_from(">BHHH", block, page)
            if kind in _HEADER_BYTES:
                start, end = page + _HEADER_BYTES[kind] + 2 * cells, page + content_at
                if start < end <= page + page_bytes and block[start:end] != (zeros := bytes(end - start)):
                    os.pwrite(descriptor, zeros, offset + start)
    os.fsync(descriptor)
