"""Zeroing the unused middle of each SQLite page.

`secure_delete` wipes a row where it is, but not the copies that it left behind when its page was rearranged. `VACUUM`
would, but it rewrites the whole file by way of a temporary one. The layout is that of sqlite.org/fileformat.html.
"""

import os
import struct

PAGE_BYTES = 16384
"""Rows are about a kilobyte, and would leave a fifth of each smaller page empty."""

_BLOCK_BYTES = 256 * PAGE_BYTES
# By the first byte of a B-tree page. Every other kind of page begins with a zero in a file under 256 GB.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}


def zero_slack(descriptor: int) -> None:
    """Nothing may write to the database meanwhile. Readers may go on, since they never look at these bytes."""
    # The first page holds only the schema.
    for offset in range(PAGE_BYTES, os.fstat(descriptor).st_size, _BLOCK_BYTES):
        block = os.pread(descriptor, _BLOCK_BYTES, offset)
        for page in range(0, len(block) - PAGE_BYTES + 1, PAGE_BYTES):
            kind, _, cells, content_at = struct.unpack_from(">BHHH", block, page)
            if kind in _HEADER_BYTES:
                start, end = page + _HEADER_BYTES[kind] + 2 * cells, page + content_at
                if start < end <= page + PAGE_BYTES and block[start:end] != (zeros := bytes(end - start)):
                    os.pwrite(descriptor, zeros, offset + start)
    os.fsync(descriptor)
