import json
import re
import subprocess
import sys

import pytest

from hive_kernel.cli import main


def test_rows_go_to_standard_output_and_reports_to_standard_error(capsys):
    assert main(["-e", "set a=b; select 1, null; select 'x'"]) == 0
    out, err = capsys.readouterr()
    assert out == "1\tNULL\nx\n"
    assert re.fullmatch(r"(OK\nTime taken: [\d.]+ seconds, Fetched: 1 row\(s\)\n){2}", err)


def test_a_file_runs_with_variables_settings_a_database_and_a_warehouse(capsys, folder):
    main(
        ["-S", "--warehouse", "w", "-e", "create database d; create table d.t (a int); insert into d.t values (1), (2)"]
    )
    (folder / "script.hql").write_text("\ufeffselect a, '${hiveconf:note}' note from t where a > ${least};", "utf-8")
    settings = ["--hiveconf", "hive.cli.print.header=true", "--hiveconf", "note=a=数"]
    assert (
        main(["-S", "--warehouse", "w", "--database", "d", "--hivevar", "least=1", *settings, "-f", "script.hql"]) == 0
    )
    assert capsys.readouterr() == ("a\tnote\n2\ta=数\n", "")


def test_a_misspelt_setting_is_warned_of_beside_a_database(capsys):
    assert main(["-S", "--database", "default", "--hiveconf", "hive.exec.paralel=true", "-e", "select 1"]) == 0
    assert capsys.readouterr().err.endswith("Did you mean hive.exec.parallel?\n")


@pytest.mark.parametrize(
    ("arguments", "status", "start"),
    [
        (["-e", "select * from nope"], 17, "FAILED: SemanticException [Error 10001]"),
        (["--hiveconf", "hive.cli.errors.ignore=true", "-e", "select * from nope"], 17, "FAILED: SemanticException"),
        (["-e", "selec 1"], 64, "FAILED: ParseException"),
        (["-e", "create database default"], 1, "FAILED: Execution Error"),
        (["--database", "nope", "-e", "select 1"], 88, "FAILED: SemanticException [Error 10072]"),
        (["-f", "missing.hql"], 3, "Could not read missing.hql"),
    ],
)
def test_a_failure_exits_as_hive_does(capsys, arguments, status, start):
    assert main(arguments) == status
    assert capsys.readouterr().err.startswith(start)


def test_a_script_can_be_piped_in_and_stops_at_its_first_failure():
    command = [sys.executable, "-m", "hive_kernel", "-S"]
    done = subprocess.run(command, input="select 1; select x; select 3;", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (10004 % 256, "1\n")
    assert "Traceback" not in done.stderr


def test_install_registers_this_python_for_another_jupyter(folder):
    assert main(["install", "--prefix", str(folder / "other")]) == 0
    spec = json.loads((folder / "other/share/jupyter/kernels/hive/kernel.json").read_text())
    assert spec["argv"][:3] == [sys.executable, "-m", "hive_kernel.kernel"]


def test_no_ok_follows_a_failure_that_is_ignored(capsys):
    assert main(["--hiveconf", "hive.cli.errors.ignore=true", "-e", "select nope; select 2"]) == 0
    assert capsys.readouterr().err.splitlines().count("OK") == 1


def test_a_small_text_table_needs_none_of_the_libraries_that_are_slow_to_import():
    script = """
import sys, hive_kernel
hive = hive_kernel.Session()
hive.execute("create table t (s string); load data local inpath 'data/regions.txt' into table t")
hive.execute("select s, count(*) from t where s <> '' group by s").to_lines()
print(sorted({"numpy", "pyarrow", "pyorc"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
