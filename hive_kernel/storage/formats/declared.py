"""From ROW FORMAT and STORED AS to the classes that Hive records."""

from __future__ import annotations

from dataclasses import replace

from hive_kernel.catalog.definitions import AnyStored
from hive_kernel.catalog.model import TEXTFILE, Storage, Table
from hive_kernel.errors import HiveError, did_you_mean, unsupported
from hive_kernel.storage.formats import FORMATS, SYNONYMS, format_name, format_of
from hive_kernel.syntax.definition_nodes import FileFormat, RowFormat

_OTHER_FORMATS = ("RCFILE", "AVRO", "AVROFILE")
_JSON = replace(TEXTFILE, serde="org.apache.hadoop.hive.serde2.JsonSerDe")
_OLD_OUTPUT_FORMATS = {
    "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat": TEXTFILE.output_format,
    "org.apache.hadoop.mapred.TextOutputFormat": TEXTFILE.output_format,
    "org.apache.hadoop.mapred.SequenceFileOutputFormat": FORMATS["SEQUENCEFILE"].output_format,
}


def declared_storage(rows: RowFormat | None, files: FileFormat | None, default: str) -> Storage:
    storage = with_file_format(TEXTFILE, files) if files else _named(default)
    properties = dict(rows.properties) if rows else {}
    separator = properties.get("field.delim", "1") if rows and not rows.serde else "1"
    serde = rows.serde if rows and rows.serde else storage.serde
    return replace(storage, serde=serde, serde_properties={"serialization.format": separator, **properties})


def with_file_format(storage: Storage, files: FileFormat) -> Storage:
    if files.name:
        try:
            return replace(_named(files.name), serde_properties=storage.serde_properties)
        except HiveError as error:
            raise error._at(files.span) from None
    output_format = _OLD_OUTPUT_FORMATS.get(files.output_format, files.output_format)
    return Storage(files.input_format, output_format, files.serde or storage.serde, storage.serde_properties)


def as_its_serde_reports(table: Table, part: AnyStored) -> AnyStored:
    """After any change to the columns, the format or the properties. Refuses what could not be read or written."""
    storage, name = part.storage, format_name(part.storage)
    if storage.output_format != FORMATS[name].output_format:
        raise unsupported(f"The output format {storage.output_format} beside the input format of {name}")
    if FORMATS[name].serde not in (TEXTFILE.serde, storage.serde):
        raise HiveError(f"{name} files need the SerDe {FORMATS[name].serde}. STORED AS {name} gives it.")
    return replace(part, columns=format_of(storage).columns(table.layout_of(part)))


def _named(name: str) -> Storage:
    name = SYNONYMS.get(name.upper(), name.upper())
    if name in _OTHER_FORMATS:
        raise unsupported(f"STORED AS {name}")
    if name == "JSONFILE":
        return _JSON
    if name not in FORMATS:
        raise HiveError(f"There is no file format {name}.{did_you_mean(name, FORMATS)}")
    return FORMATS[name]
