"""Text in another encoding than the table's. The guess serves the advice alone: no row is read by it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hive_kernel.storage.fit.definition import Definition
from hive_kernel.storage.fit.sample import Ends, Finding, Sample, shown
from hive_kernel.storage.serdes import bytewise
from hive_kernel.storage.serdes.delimited import DelimitedSerDe

_PROPERTY = "serialization.encoding"
_JAVA_NAMES = {"utf-8": "UTF-8", "gbk": "GBK", "gb18030": "GB18030", "cp1252": "windows-1252"}


def charset_of(definition: Definition, ends: Ends) -> str:
    """The table's, unless the bytes speak against it."""
    data, declared = b"\n".join(ends.lines.values()), definition.serde.charset
    as_utf8 = data.decode("utf-8", "replace")
    if declared == bytewise.CHARSET:  # any bytes are meant
        return "utf-8" if _decodes(data, "utf-8") else declared
    # A few Chinese characters in GBK may pass for two-byte UTF-8, but hardly for longer sequences.
    if _decodes(data, "utf-8") and re.search("[\xa0-\xff\u0800-\U0010ffff]", as_utf8):
        return "utf-8"
    if _decodes(data, declared):
        return declared
    if len(re.findall("[\u0800-\ufffc]", as_utf8)) > as_utf8.count("\ufffd"):
        return "utf-8"  # with a few bad bytes
    # Accented letters stand alone or inside a word, and the bytes of Chinese in longer runs.
    accents = re.findall(rb"(?<=[A-Za-z])[\x80-\xff]{2}(?=[a-z])|(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])", data)
    if 2 * sum(map(len, accents)) < len(re.findall(rb"[\x80-\xff]", data)):
        return "gbk" if _decodes(data, "gbk") or not _decodes(data, "gb18030") else "gb18030"
    return "cp1252"


def check_encoding(sample: Sample) -> Iterator[Finding]:
    definition, serde = sample.definition, sample.definition.serde
    if serde.charset == bytewise.CHARSET:
        return
    for line in sample.all_lines[sample.header_count :]:
        data = sample.ends.lines[line.number]
        if sample.charset == serde.charset and not _decodes(data, sample.charset):
            yield Finding(f"{line} has bytes that are not {serde.charset.upper()}: {_near_non_ascii(line.text)}.")
            return
        if line.text != data.decode(serde.charset, "replace"):
            break
    else:
        return
    name = _JAVA_NAMES.get(sample.charset) or definition.layout.properties[_PROPERTY]
    cause = (
        f"its encoding is not {serde.charset.upper()}, so text will be garbled. It looks like {name}, in which {line}"
        f" has {_near_non_ascii(line.text)}."
    )
    if isinstance(serde, DelimitedSerDe):
        yield Finding(cause, definition.set_serde_properties({_PROPERTY: name}))
    else:
        short_name = definition.layout.storage.serde.rpartition(".")[2]
        yield Finding(f"{cause} {short_name} reads only UTF-8: save the file so, and load that in its place.")


def _decodes(data: bytes, charset: str) -> bool:
    try:
        data.decode(charset)
    except UnicodeDecodeError:
        return False
    return True


def _near_non_ascii(text: str) -> str:
    found = re.search(r"\w{0,12}[^\x00-\x7f].*", text)
    return shown(found[0] if found else text)
