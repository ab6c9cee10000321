"""The CRC-32 of Ogg pages and transport stream tables."""

import zlib

MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
ONES = 0xFFFFFFFF


def crc32(data: bytes, start: int = 0) -> int:
    """It is zlib's with the bits in the other order, and not inverted. `start` is 0 or `ONES`."""
    mirrored = zlib.crc32(data.translate(MIRRORED), start ^ ONES) ^ ONES
    return int.from_bytes(mirrored.to_bytes(4, "little").translate(MIRRORED))
