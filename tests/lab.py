"""A real JupyterLab on loopback, and a notebook of it in Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that cells out of sight are in the page
}


class Lab:
    def __init__(self, browser, address, token, root):
        self.browser, self.address, self.token, self.root = browser, address, token, root
        self._numbers = count()

    @contextmanager
    def notebook(self, kernel, *cells, width=1400, height=1000):
        """Each has a folder, and so a warehouse, of its own. A console error or an outside request fails the test."""
        folder = self.root / f"notebook{next(self._numbers)}"
        folder.mkdir()
        (folder / "data").symlink_to(Path(__file__).parent / "data")
        metadata = {"kernelspec": {"name": kernel, "display_name": kernel}}
        nbformat.write(new_notebook(cells=list(map(new_code_cell, cells)), metadata=metadata), folder / "a.ipynb")
        with self.browser.new_context(viewport={"width": width, "height": height}) as context:
            notebook = Notebook(self, context.new_page(), folder / "a.ipynb")
            try:
                yield notebook
                assert (notebook.errors, notebook.outside_requests) == ([], [])
            finally:
                notebook.page.close()
                for session in self.request(context, "get", "sessions").json():
                    self.request(context, "delete", f"sessions/{session['id']}")

    def request(self, context, method, path):
        headers = {"Authorization": f"token {self.token}"}
        return context.request.fetch(f"{self.address}api/{path}", method=method, headers=headers)


class Notebook:
    def __init__(self, lab, page, file):
        self.page, self.file, self.errors, self.outside_requests = page, file, [], []
        own = (lab.address, "blob:", "data:")
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or self.outside_requests.append(request.url))
        name = file.parent.name
        page.goto(f"{lab.address}lab/workspaces/{name}/tree/{name}/{file.name}?token={lab.token}")
        self._wait_for_kernel()
        self.command("application:toggle-left-area")

    def cell(self, at):
        return self.page.locator(".jp-Notebook .jp-CodeCell").nth(at)

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def start(self, at):
        self.cell(at).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        return self.cell(at).locator(".jp-OutputArea")

    def run(self, at):
        """The cell's output, once it has run."""
        prompt = self.cell(at).locator(".jp-InputPrompt")
        before = prompt.text_content()
        output = self.start(at)
        expect(prompt).not_to_have_text(before)
        expect(prompt).not_to_contain_text("*")
        return output

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self._wait_for_kernel()

    def _wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'", timeout=120_000
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)


@contextmanager
def running_lab(playwright, chromium, home):
    expect.set_options(timeout=30_000)
    root, token = home / "root", secrets.token_hex()
    root.mkdir()
    for name, settings in SETTINGS.items():
        file = home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        *("--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", "--port=0"),
        *(f"--IdentityProvider.token={token}", f"--ServerApp.root_dir={root}", "--LabApp.extension_manager=readonly"),
    ]
    environment = os.environ | {name: str(home / name) for name in folders}
    with (home / "lab.log").open("w") as log:
        server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], env=environment, stderr=log)
    try:
        while not list(home.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
            assert server.poll() is None, (home / "lab.log").read_text()
            time.sleep(0.1)
        address = json.loads(next(home.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")).read_text())["url"]
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        with playwright.chromium.launch(executable_path=chromium, args=quiet) as browser:
            yield Lab(browser, address, token, root)
    finally:
        server.terminate()
        server.wait()
