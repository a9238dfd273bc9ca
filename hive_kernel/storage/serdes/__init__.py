"""The SerDes that turn a line of text into a row, and back."""

from __future__ import annotations

from hive_kernel.catalog.model import TEXTFILE, Layout
from hive_kernel.errors import unsupported
from hive_kernel.settings import Settings
from hive_kernel.storage.serdes.delimited import DelimitedSerDe
from hive_kernel.storage.serdes.interface import SerDe
from hive_kernel.storage.serdes.json_lines import Hive3JsonSerDe, JsonSerDe
from hive_kernel.storage.serdes.multi_delimit import MultiDelimitSerDe
from hive_kernel.storage.serdes.open_csv import OpenCsvSerDe
from hive_kernel.storage.serdes.patterned import ContribRegexSerDe, RegexSerDe

SERDES: dict[str, type[SerDe]] = {
    TEXTFILE.serde: DelimitedSerDe,
    "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe": MultiDelimitSerDe,
    "org.apache.hadoop.hive.serde2.MultiDelimitSerDe": MultiDelimitSerDe,  # Hive 4's name
    "org.apache.hadoop.hive.serde2.OpenCSVSerde": OpenCsvSerDe,
    "org.apache.hadoop.hive.serde2.RegexSerDe": RegexSerDe,
    "org.apache.hadoop.hive.contrib.serde2.RegexSerDe": ContribRegexSerDe,
    "org.apache.hive.hcatalog.data.JsonSerDe": JsonSerDe,
    "org.apache.hadoop.hive.serde2.JsonSerDe": Hive3JsonSerDe,
}
# With these, Hive would take the columns or the classes from a property.
_UNFOLLOWED = ("columns", "columns.types", "column.name.delimiter", "serialization.lib", "file.inputformat")


def serde_of(layout: Layout, settings: Settings | None = None) -> SerDe:
    if layout.storage.serde not in SERDES:
        raise unsupported(f"The SerDe {layout.storage.serde}, for a TEXTFILE or a SEQUENCEFILE,")
    for name in _UNFOLLOWED:
        if name in layout.properties:
            raise unsupported(f"The table property {name}")
    return SERDES[layout.storage.serde](layout, settings.configuration if settings else {})
