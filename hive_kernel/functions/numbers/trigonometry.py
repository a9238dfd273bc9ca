"""Trigonometry. Angles are in radians."""

from __future__ import annotations

import math

import polars as pl

from hive_kernel.functions.registry import scalar
from hive_kernel.types import floats
from hive_kernel.types.model import DOUBLE


@scalar("pi", takes=[], returns=DOUBLE, example=("pi()", "3.141592653589793"))
def pi() -> pl.Expr:
    """The ratio of a circle's circumference to its diameter."""
    return pl.lit(math.pi)


@scalar("degrees", takes=[DOUBLE], returns=DOUBLE, example=("degrees(pi())", "180.0"))
def degrees(x: pl.Expr) -> pl.Expr:
    """An angle in radians, as degrees."""
    return floats.divide(x * 180.0, pi())


@scalar("radians", takes=[DOUBLE], returns=DOUBLE, example=("radians(180)", "3.141592653589793"))
def radians(x: pl.Expr) -> pl.Expr:
    """An angle in degrees, as radians."""
    return floats.divide(x, pl.lit(180.0)) * math.pi


@scalar("sin", takes=[DOUBLE], returns=DOUBLE, example=("sin(pi() / 2)", "1.0"))
def sin(x: pl.Expr) -> pl.Expr:
    """The sine of x radians."""
    return x.sin()


@scalar("cos", takes=[DOUBLE], returns=DOUBLE, example=("cos(pi())", "-1.0"))
def cos(x: pl.Expr) -> pl.Expr:
    """The cosine of x radians."""
    return x.cos()


@scalar("tan", takes=[DOUBLE], returns=DOUBLE, example=("tan(0)", "0.0"))
def tan(x: pl.Expr) -> pl.Expr:
    """The tangent of x radians."""
    return x.tan()


@scalar("asin", takes=[DOUBLE], returns=DOUBLE, example=("asin(1)", "1.5707963267948966"))
def asin(x: pl.Expr) -> pl.Expr:
    """The angle whose sine is x, in radians. NaN unless x is from -1 to 1."""
    return x.arcsin()


@scalar("acos", takes=[DOUBLE], returns=DOUBLE, example=("acos(1)", "0.0"))
def acos(x: pl.Expr) -> pl.Expr:
    """The angle whose cosine is x, in radians. NaN unless x is from -1 to 1."""
    return x.arccos()


@scalar("atan", takes=[DOUBLE], returns=DOUBLE, example=("atan(1)", "0.7853981633974483"))
def atan(x: pl.Expr) -> pl.Expr:
    """The angle whose tangent is x, in radians."""
    return x.arctan()


@scalar("sinh", takes=[DOUBLE], returns=DOUBLE, example=("sinh(0)", "0.0"), since="4.0")
def sinh(x: pl.Expr) -> pl.Expr:
    """The hyperbolic sine of x."""
    return x.sinh()


@scalar("cosh", takes=[DOUBLE], returns=DOUBLE, example=("cosh(0)", "1.0"), since="4.0")
def cosh(x: pl.Expr) -> pl.Expr:
    """The hyperbolic cosine of x."""
    return x.cosh()


@scalar("tanh", takes=[DOUBLE], returns=DOUBLE, example=("tanh(0)", "0.0"), since="4.0")
def tanh(x: pl.Expr) -> pl.Expr:
    """The hyperbolic tangent of x."""
    return x.tanh()
