"""A name that is added here is promised for ever, and belongs in docs/api.md or a page that it links to."""

import hive_magics

import hive_kernel
from hive_kernel import HiveError, dbapi, testing, tutorials

SESSION = "connect execute register register_function close"
ERRORS = """Warning Error InterfaceError DatabaseError DataError OperationalError IntegrityError InternalError
    ProgrammingError NotSupportedError"""
PROMISED = {
    "hive_kernel": "Session Result Plan PlanOperator Advice HiveError",
    "Session": SESSION,
    "Result": "schema to_lines to_polars to_arrow to_pandas warnings log mappers plan comparison",
    "Plan": "parse to_text to_json to_dot to_svg to_html operators advice compare",
    "PlanOperator": "stage name explanation sql spans reads makes estimated_rows actual_rows lines",
    "Advice": "kind message fix operator",
    "Comparison": "plans same_plan differences shuffled_bytes same_rows unmatched_rows to_lines",
    "HiveError": "message code line args add_note with_traceback",
    "hive_kernel.dbapi": f"""{ERRORS} connect apilevel threadsafety paramstyle Connection Cursor STRING BINARY NUMBER
        DATETIME ROWID Date Time Timestamp Binary DateFromTicks TimeFromTicks TimestampFromTicks""",
    "Connection": f"{ERRORS} session cursor commit rollback close",
    "Cursor": """connection description rowcount lastrowid arraysize messages execute executemany fetchone fetchmany
        fetchall fetch_arrow_table setinputsizes setoutputsize close""",
    "hive_kernel.testing": "Hive",
    "Hive": f"{SESSION} create insert run assert_rows",
    "hive_kernel.tutorials": "load_ipython_extension",
    "hive_magics": "load_ipython_extension",
}


def test_the_public_objects_show_just_what_is_promised(hive):
    result = hive.execute("create table t as select explode(array(1, 2)) n; select * from t a, t b")
    plan, [advice, *_] = result.plan, result.plan.advice
    with dbapi.connect() as connection, testing.Hive() as fixture:
        objects = [hive, result, plan, advice, advice.operator, plan.compare(plan), HiveError(""), fixture, connection]
        objects += [connection.cursor().execute("select 1"), hive_kernel, dbapi, testing, tutorials, hive_magics]
        shown = {
            getattr(each, "__name__", type(each).__name__): {name for name in dir(each) if not name.startswith("_")}
            for each in objects
        }
    assert shown == {owner: set(names.split()) for owner, names in PROMISED.items()}
