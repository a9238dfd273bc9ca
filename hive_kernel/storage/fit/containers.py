"""Files that are not of the table's format, or are no lines of text at all."""

from __future__ import annotations

import re
from itertools import accumulate

from hive_kernel.errors import HiveError
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.fit.definition import Definition
from hive_kernel.storage.fit.sample import Finding
from hive_kernel.storage.formats import FORMATS, format_name, format_of
from hive_kernel.storage.serdes import bytewise

_MOST_CONTROLS = 24  # different ones; delimiters and line ends are far fewer
_MOST_READ = 32 << 20  # bytes, decompressed
_SAVE_AS = 'Save it as UTF-8 text ("CSV UTF-8" in Excel), and load that in its place.'
_UNPACK = "Unpack it, and load its files in its place."
_RENAME = "Hive goes by the suffix: name it {stem}%s, and load that in its place."
# By how they start.
_KINDS = (
    (rb"PK\x03\x04.*(xl/|\[Content_Types\]|opendocument)", "an Excel workbook or another office file", _SAVE_AS),
    (rb"\xd0\xcf\x11\xe0", "an Excel workbook or another office file", _SAVE_AS),
    (rb"PK\x03\x04", "a zip archive", _UNPACK),
    (rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]", "an archive", _UNPACK),
    (rb"\x1f\x8b\x08", "compressed with gzip", _RENAME % ".gz"),
    (rb"BZh[1-9]1AY&SY", "compressed with bzip2", _RENAME % ".bz2"),
    (rb"\xff\xfe\x00\x00|\x00\x00\xfe\xff", "encoded as UTF-32", _SAVE_AS),
    (rb"\xff\xfe|\xfe\xff|([\t-~]\x00){6}|(\x00[\t-~]){6}", "encoded as UTF-16", _SAVE_AS),
)


def other_format(definition: Definition, file: DataFile) -> Finding | None:
    storage = definition.layout.storage
    if format_of(storage).recognizes(file.path):
        return None
    cause = f"it is not {format_name(storage)}, the table's format"
    for name, other in FORMATS.items():
        if format_of(other).recognizes(file.path):
            return Finding(f"{cause}, but looks like {name}.", definition.set_file_format(name))
    return Finding(f"{cause}.")


def damage(definition: Definition, file: DataFile) -> Finding | None:
    sizes = format_of(definition.layout.storage).checked_sizes(file)
    try:
        any(total > _MOST_READ for total in accumulate(sizes))
    except HiveError as error:
        return Finding(f"queries will fail, or give wrong rows. {error.message}")
    return None


def not_text(definition: Definition, file: DataFile, start: bytes) -> Finding | None:
    for mark, kind, advice in _KINDS:
        if re.match(mark, start, re.S):
            return Finding(f"it is {kind}, so its rows will be garbage. {advice.format(stem=file.path.name)}")
    if len(set(start) & set(range(32))) > _MOST_CONTROLS and definition.serde.charset != bytewise.CHARSET:
        return Finding(f"it is not text, so its rows will be garbage. {_SAVE_AS}")
    return None
