"""Builds teletext subtitles (ETS 300 706) as DVB carries them (EN 300 472), and checksums bit by bit."""

from fractions import Fraction

import av

HAMMING = bytes.fromhex("1502495e6473382fd0c78c9ba1b6fdea")


def unit(magazine, row, body):
    address = magazine % 8 | row << 3
    line = bytes([HAMMING[address & 15], HAMMING[address >> 4]]) + body
    return b"\x03\x2c\xe7\xe4" + bytes(int(f"{byte:08b}"[::-1], 2) for byte in line)


def with_parity(text, size):
    return bytes(byte | (byte.bit_count() % 2 == 0) << 7 for byte in text.encode().ljust(size))


def page(number, text, *, subset=0, is_subtitle=True, extra=b""):
    """A page that erases the last, with one boxed row for each line of the text."""
    controls = [number & 15, number >> 4 & 15, 0, 8, 0, 8 * is_subtitle, 3, subset << 1]
    units = [unit(number >> 8, 0, bytes(HAMMING[nibble] for nibble in controls) + with_parity("", 32))]
    for row, line in enumerate(text.splitlines()):
        units.append(unit(number >> 8, 20 + 2 * row, with_parity(f"\r\x07\v\v{line}\n\n", 40)))
    units += [extra] * bool(text and extra)
    return b"\x10" + b"".join(units) + (b"\xff\x2c" + b"\xff" * 44) * (3 - len(units))


def teletext(container, cues, *, number=0x888, language="eng", **options):
    """Adds a stream of (start, end, text) cues, and returns its packets: for `prepare`."""
    stream = container.add_mux_stream("dvb_teletext")
    stream.metadata["language"] = language
    packets = []
    for start, end, text in cues:
        for time, shown in [(start, text), (end, "")][: 1 if any(end == cue[0] for cue in cues) else 2]:
            packets.append(packet := av.Packet(page(number, shown, **options)))
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts = packet.dts = round(time * 1000)
    return packets


def checksum(data, start=0):
    for byte in data:
        start ^= byte << 24
        for _ in range(8):
            start = start << 1 ^ 0x104C11DB7 * (start >> 31)
    return start


def with_checksum(packet):
    """The opening of a transport packet that holds a table, completed."""
    return packet + checksum(packet[5:], 0xFFFFFFFF).to_bytes(4)
