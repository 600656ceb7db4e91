"""Zips as Windows writes them, and PNGs with chunks that editors spoil."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from harness import compare, refusal, write
from PIL import Image

HEADER = b"NRRD0004\ntype: uint8\ndimension: 2\nsizes: 1000 400\nencoding: raw\n\n"
PERIOD = 50_000
PATTERN = np.random.default_rng(0).integers(0, 3, PERIOD, np.uint8).tobytes()
IMAGE = HEADER + PATTERN * 8


def deflate64():
    """IMAGE as a stored block, then seven matches that only Deflate64 can express."""
    start = HEADER + PATTERN
    stored = b"\0" + struct.pack("<HH", len(start), len(start) ^ 0xFFFF) + start

    def extra(value, count):
        return f"{value:0{count}b}"[::-1]

    # The fixed codes of the length symbol 285 and the distance symbol 31, each with its extra bits.
    match = "11000101" + extra(PERIOD - 3, 16) + "11111" + extra(PERIOD - 49_153, 14)
    bits = "110" + match * 7 + "0000000"
    return stored + int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")


def zip_of(data, method, crc, disks=None):
    sizes = struct.pack("<HHIIIIHH", 0, method, 0, crc, len(data), len(IMAGE), 6, 0)
    entry = b"PK\3\4\x15\0" + sizes + b"a.nrrd" + data
    directory = b"PK\1\2\x15\0\x15\0" + sizes + bytes(14) + b"a.nrrd"
    offset, zip64 = len(entry), b""
    if disks is not None:
        zip64 = b"PK\6\6" + struct.pack("<QHHII4Q", 44, 45, 45, 0, 0, 1, 1, len(directory), offset)
        zip64 += b"PK\6\7" + struct.pack("<IQI", 0, offset + len(directory), disks)
        offset = 0xFFFFFFFF
    end = b"PK\5\6" + struct.pack("<4HIIH", 0, 0, 1, 1, len(directory), offset, 4) + b"note"
    return entry + directory + zip64 + end


@pytest.mark.parametrize(("method", "disks"), [(9, None), (9, 0), (zipfile.ZIP_STORED, 0)])
def test_zips_from_windows(tmp_path, method, disks):
    data = deflate64() if method == 9 else IMAGE
    reference = write(tmp_path / "a.nrrd", IMAGE)
    archive = write(tmp_path / "p.zip", zip_of(data, method, zlib.crc32(IMAGE), disks))
    assert compare(reference, archive, "--metrics", "dice").value("dice") == 1
    write(archive, zip_of(data, method, 1, disks))
    assert "checksum" in refusal("compare", reference, archive, "--metrics", "dice")


def chunk(kind, data=b"", crc=None):
    crc = zlib.crc32(kind + data) if crc is None else crc
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", crc)


def png(**options):
    saved = io.BytesIO()
    Image.fromarray(np.eye(4, dtype=np.uint8)).save(saved, "PNG", **options)
    return saved.getvalue()


SPOILT = [
    chunk(b"eXIf", b"Exif\0\0II*\0"),
    chunk(b"iCCP", b"name\0\0not zlib"),
    chunk(b"tEXt") + chunk(b"zTXt") + chunk(b"iTXt") + chunk(b"tRNS"),
    chunk(b"gAMA", bytes(4)) * 2 + chunk(b"pHYs", b"\0"),
    chunk(b"tEXt", b"a\0b", crc=0),
]


@pytest.mark.parametrize("spoilt", SPOILT)
def test_chunks_beside_the_pixels_do_not_matter(tmp_path, spoilt):
    plain = png()
    edited = plain[:33] + spoilt + plain[33:-12] + spoilt + plain[-12:] + b"trailer"
    found = compare(write(tmp_path / "r.png", plain), write(tmp_path / "p.png", edited))
    assert found.value("dice") == 1


def test_an_animation_is_not_scored_by_its_first_frame(tmp_path):
    frames = write(tmp_path / "a.png", png(save_all=True, append_images=[Image.new("L", (4, 4))]))
    assert "animation" in refusal("compare", frames, frames)
