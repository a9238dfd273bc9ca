"""The file formats, each under the name that follows STORED AS."""

from __future__ import annotations

from importlib import import_module
from typing import cast

from hive_kernel.catalog.model import TEXTFILE, Storage
from hive_kernel.errors import unsupported
from hive_kernel.storage.formats.interface import FileFormat

_IO = "org.apache.hadoop.hive.ql.io"
FORMATS = {
    "TEXTFILE": TEXTFILE,
    "SEQUENCEFILE": Storage("org.apache.hadoop.mapred.SequenceFileInputFormat", f"{_IO}.HiveSequenceFileOutputFormat"),
    "ORC": Storage(f"{_IO}.orc.OrcInputFormat", f"{_IO}.orc.OrcOutputFormat", f"{_IO}.orc.OrcSerde"),
    "PARQUET": Storage(
        f"{_IO}.parquet.MapredParquetInputFormat",
        f"{_IO}.parquet.MapredParquetOutputFormat",
        f"{_IO}.parquet.serde.ParquetHiveSerDe",
    ),
}
# The formats that find a column by its name, and the settings that make them count instead.
BY_POSITION = {"ORC": "orc.force.positional.evolution", "PARQUET": "parquet.column.index.access"}
SYNONYMS = {"ORCFILE": "ORC", "PARQUETFILE": "PARQUET"}


def format_name(storage: Storage) -> str:
    for name, known in FORMATS.items():
        if known.input_format == storage.input_format:
            return name
    raise unsupported(f"The input format {storage.input_format}")


def format_of(storage: Storage) -> FileFormat:
    """Imported at first use, so that a kernel starts without the libraries of ORC and Parquet."""
    return cast(FileFormat, import_module(f"{__name__}.{format_name(storage).lower()}"))
