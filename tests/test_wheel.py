import json
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import nbformat
from conftest import ROOT
from nbformat.v4 import new_code_cell, new_notebook

RUN_NOTEBOOK = """
import json, sys, nbclient, nbformat, hive_kernel, hive_magics
from jupyter_client.kernelspec import get_kernel_spec
from pygments.lexers import get_lexer_by_name
notebook = nbclient.execute(nbformat.read("script.ipynb", 4), kernel_name="hive")
places = [hive_kernel.__file__, hive_magics.__file__, get_kernel_spec("hive").resource_dir]
places.append(sys.modules[get_lexer_by_name(notebook.metadata.language_info.pygments_lexer).__module__].__file__)
json.dump([places, [output.data["text/plain"] for output in notebook.cells[0].outputs]], sys.stdout)
"""


def test_the_wheel_alone_gives_a_kernel_that_runs_the_aggregation_script(folder, aggregation_script, aggregation_plans):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT], check=True)
    environment = folder / "environment"
    venv.create(environment)
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    python = Path(paths["scripts"], "python")
    wheel = next((folder / "dist").glob("*.whl"))
    install = ["install", "--no-deps", "--no-index", "--no-compile", wheel]
    subprocess.run([sys.executable, "-m", "pip", "--python", python, *install], check=True)
    # The dependencies are borrowed, after the wheel's own files, so that the test needs no network.
    Path(paths["purelib"], "dependencies.pth").write_text("\n".join(site.getsitepackages()))

    nbformat.write(new_notebook(cells=[new_code_cell(aggregation_script)]), folder / "script.ipynb")
    places, shown = json.loads(subprocess.run([python, "-c", RUN_NOTEBOOK], check=True, stdout=subprocess.PIPE).stdout)
    assert all(Path(place).is_relative_to(environment) for place in places)
    assert shown[-2:] == aggregation_plans

    subprocess.run([python, "-m", "hive_kernel", "tutorials", "copies"], check=True)
    tutorials = {path.name for path in (ROOT / "notebooks/hive_tutorials").glob("*.ipynb")}
    assert {path.name for path in Path(paths["purelib"], "hive_tutorials").glob("*.ipynb")} == tutorials
    assert {path.name for path in (folder / "copies").iterdir()} == tutorials
    assert Path(paths["purelib"], "hive_kernel/tutorials/exercises.toml").exists()

    subprocess.run([python, "-m", "hive_kernel", "install", "--prefix", "other"], check=True)
    for prefix in (environment, folder / "other"):
        extension = prefix / "share/jupyter/labextensions/hive-kernel"
        script = json.loads((extension / "package.json").read_text())["jupyterlab"]["_build"]["load"]
        assert (extension / script).exists()
        assert (extension / "static/words.json").exists()
