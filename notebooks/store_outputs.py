"""Run the tutorials, or those that are named, and store their outputs: python notebooks/store_outputs.py [FILE…]

An output is stored in a small form that GitHub shows: a table without styles, a picture as SVG, or plain text.
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_output

TUTORIALS = sorted(Path(__file__).with_name("hive_tutorials").glob("*.ipynb"))


def run(notebook, folder):
    """As the user `hive`, with the warehouse and the connections of the folder, so never on the user's own cluster."""
    environment = os.environ | {
        "LOGNAME": "hive",
        "HIVE_KERNEL_WAREHOUSE": str(Path(folder, "hive-warehouse")),
        "HIVE_KERNEL_CONNECTIONS": str(Path(folder, "connections.toml")),
    }
    client = NotebookClient(notebook, timeout=120, record_timing=False, resources={"metadata": {"path": folder}})
    client.execute(env=environment)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [small for output in cell.outputs for small in _made_small(output)]


def _made_small(output):
    if not (html := output.get("data", {}).get("text/html")):
        return [output]
    is_text = html.count("</th>") == 1 and "<pre" in html  # such as the lines of dfs
    text = {"text/plain": output.data["text/plain"]}
    if 'class="hive-grid"' in html and not is_text:
        bundles = [{"text/html": _bare(html)}]
    elif 'class="hive-plan"' in html:
        bundles = [*_diagrams(html), text]
    elif 'class="hive-pair"' in html and text["text/plain"].startswith("The plans differ"):
        bundles = [text, *_diagrams(html)]
    elif "<summary>Hint</summary>" in html:
        bundles = [text | {"text/html": _bare(html)}]
    else:
        bundles = [text]
    return [new_output("display_data", data=bundle) for bundle in bundles]


def _bare(html):
    html = re.sub(r'<div class="hive-type">(.*?)</div>', r"<br><sub>\1</sub>", html)
    html = re.sub(r'<div class="hive-warning">(.*?)</div>', r"<blockquote>\1</blockquote>", html)
    return re.sub(r'<style>.*?</style>| (?:class|tabindex|data-hive-copy)="[^"<>]*"', "", html)


def _diagrams(html):
    """JupyterLab shows no SVG until a notebook is trusted."""
    addresses = re.findall(r"src='data:image/svg\+xml;charset=utf-8,([^']*)'", html)
    return [
        {"image/svg+xml": _lean(unquote(each)), "text/plain": "(Run the cell for a diagram.)"} for each in addresses
    ]


def _lean(svg):
    font = re.search(r' font-family="[^"]*"', svg)[0]
    svg = re.sub(r'<style>.*?</style>|</?g>| (?:class="[^"]*"|text-anchor="start")', "", svg)
    svg = re.sub(r"</?g\b(?![^>]*transform)[^>]*>", "", svg).replace(font, "").replace("</svg>", "</g></svg>")
    svg = re.sub(r"<[^>]*>", lambda tag: re.sub(r"(\d\.\d)\d+", r"\1", tag[0]).replace('.0"', '"'), svg)
    return re.sub(r"<svg([^>]*)>", rf'<svg\1{font} style="background:white">', re.sub(r"> +<(?!/)", "><", svg), count=1)


def store(path):
    notebook, started = nbformat.read(path, as_version=4), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        run(notebook, folder)
    if Path(folder).name in (text := nbformat.writes(notebook)):
        sys.exit(f"{path.name} shows a path of this machine, and was not stored.")
    path.write_text(text + "\n", encoding="utf-8")
    print(f"{path.name}: {time.perf_counter() - started:.1f} s, {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:] or TUTORIALS):
        store(each)
