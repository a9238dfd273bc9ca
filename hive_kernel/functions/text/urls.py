"""Taking URLs apart as java.net.URL does."""

from __future__ import annotations

import re

import polars as pl

from hive_kernel.functions.parameters import fixed
from hive_kernel.functions.registry import scalar
from hive_kernel.functions.text.patterns import regexp_extract, rlike
from hive_kernel.types.batches import where_present
from hive_kernel.types.blanks import BLANKS, trimmed
from hive_kernel.types.holding import literal
from hive_kernel.types.model import STRING
from hive_kernel.types.staging import shared

_GROUP = "[0-9A-Fa-f]{1,4}"
_IPV4 = r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}"
_IPV6 = (
    rf"\[(?:(?:{_GROUP}:){{6}}(?:{_GROUP}:{_GROUP}|{_IPV4})"
    rf"|(?:(?:{_GROUP}:){{1,7}}|:):(?:(?:{_GROUP}:){{0,6}}(?:{_GROUP}|{_IPV4}))?)(?:%[^\]/?#@]+)?\]"
)
_AUTHORITY = (
    rf"(?:(?P<USERINFO>[^/?#@]*)@)?(?P<HOST>{_IPV6}|(?:[^/?#:@\[][^/?#:@]*?)??)(?::(?P<PORT>[+-]?[0-9]+)?)?"
    r"|[^/?#]*@[^/?#]*@[^/?#]*?"  # which has no host
)
_GRAMMAR = (
    rf"(?s)^{BLANKS}(?i:url:)?(?P<PROTOCOL>(?i:https?|ftp|file|jar|mailto|netdoc)):"  # Java knows no others
    rf"(?:(?P<BARE>(?:(?:////|/?[^/?#])[^?#]*?|/)??)|//(?P<AUTHORITY>{_AUTHORITY})(?P<ROOTED>/[^?#]*?)?)"
    rf"(?:\?(?P<QUERY>[^#]*?))?(?:#(?P<REF>.*?))?{BLANKS}$"
)
# Nearly every URL starts with a plain site, and the grammar is slow. For each part: the shape of a plain URL, unless
# finding the part proves it, and where the part is.
_HOST, _PORT, _SITE_END = r"[^/?#:@\[&]+", "(?::[0-9]{1,9})?", "(?:[/?#]|$)"
_SITE = f"^https?://{_HOST}{_PORT}"
_PLAIN_PARTS = {
    "PROTOCOL": (None, f"^(https?)://{_HOST}{_PORT}{_SITE_END}"),
    "AUTHORITY": (None, f"^https?://({_HOST}{_PORT}){_SITE_END}"),
    "HOST": (None, f"^https?://({_HOST}){_PORT}{_SITE_END}"),
    "PATH": (_SITE + _SITE_END, "^[^/]*//[^/?#]*(/[^?#]*|)"),
    "FILE": (_SITE + _SITE_END, "^[^/]*//[^/?#]*([/?][^#]*|)"),
    "QUERY": (_SITE + _SITE_END, r"^[^?#]*\?([^#]*)"),
    "REF": (_SITE + _SITE_END, "#((?s:.*))"),
}


@scalar(
    "parse_url",
    takes=[STRING, fixed(STRING), fixed(STRING)],
    returns=STRING,
    example=("parse_url('http://example.com/a?k=v', 'QUERY', 'k')", "v"),
)
def parse_url(url: pl.Expr, part: str, key: str | None = None) -> pl.Expr:
    """A part of the URL: PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF, in capitals.

    With QUERY and a key, the value of that parameter.
    """
    if key is None and part in _PLAIN_PARTS:
        shape, wanted = _PLAIN_PARTS[part]
    elif key is not None and part == "QUERY" and re.fullmatch(r"[\w-]+", key):
        shape, wanted = rf"{_SITE}(?:/[^?#&]*)?(?:\?[^?#]*)?(?:#[^?&]*)?$", f"[?&]{key}=([^&#]*)"
    else:
        return _by_grammar(url, part, key)
    url = shared(trimmed(url))
    plain = shared(url.str.extract(wanted))
    is_plain = shared(url.str.contains(shape) if shape else plain.is_not_null())
    others = where_present(lambda odd: _by_grammar(odd, part, key), pl.String(), pl.when(~is_plain).then(url))
    return pl.when(is_plain).then(plain).otherwise(others)


def _by_grammar(url: pl.Expr, part: str, key: str | None) -> pl.Expr:
    field = shared(url.str.extract_groups(_GRAMMAR)).struct.field
    protocol = shared(field("PROTOCOL").str.to_lowercase())
    path = shared(pl.coalesce(field("ROOTED"), field("BARE"), pl.lit("")))
    file = pl.concat_str(path, "?" + field("QUERY"), ignore_nulls=True)
    is_valid = (
        (field("PORT").fill_null("0").cast(pl.Int32, strict=False) >= -1)
        & ((protocol != "jar") | path.str.contains("!/", literal=True))
        & ((protocol != "mailto") | (file != ""))
    )
    parts = {"PROTOCOL": protocol, "HOST": field("HOST").fill_null(""), "PATH": path, "FILE": file}
    parts |= {name: field(name) for name in ("AUTHORITY", "USERINFO", "QUERY")}
    parts["REF"] = pl.when(protocol != "mailto").then(field("REF"))
    if key is not None:
        parts = {"QUERY": _parameter(shared(field("QUERY")), key)}
    return pl.when(protocol.is_not_null() & is_valid).then(parts.get(part, literal(None, STRING)))


def _parameter(query: pl.Expr, key: str) -> pl.Expr:
    pattern = f"(&|^){key}=([^&]*)"  # Hive takes the key for a pattern
    return pl.when(rlike(query, pattern)).then(regexp_extract(query, pattern, 2))
