"""A real kernel, spoken to as a front end would."""

import os
import uuid
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

PATIENCE = 120
WIDGET = "application/vnd.jupyter.widget-view+json"


class Kernel:
    def __init__(self, manager, client, folder):
        self.manager, self.client, self.folder, self.messages = manager, client, folder, []

    def send(self, kind, content, **metadata):
        message = self.client.session.msg(kind, content, metadata=metadata)
        self.client.shell_channel.send(message)
        self.request, self.messages = message["msg_id"], []

    def start(self, code, *, allow_stdin=True, stop_on_error=False, **metadata):
        content = {"code": code, "silent": False, "allow_stdin": allow_stdin, "stop_on_error": stop_on_error}
        self.send("execute_request", content, **metadata)

    def read_until(self, is_awaited):
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == self.request:
                self.messages.append(message)
                if is_awaited(message["content"]):
                    return message["content"]

    def wait(self):
        self.read_until(lambda content: content.get("execution_state") == "idle")

    def finish(self):
        self.wait()
        while (reply := self.client.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != self.request:
            pass  # a slow start leaves spare replies to kernel_info
        return reply["content"]

    def contents(self, *kinds):
        return [{"type": each["msg_type"], **each["content"]} for each in self.messages if each["msg_type"] in kinds]

    @property
    def outputs(self):
        return self.contents("display_data", "update_display_data", "error", "stream")

    def run(self, code, **options):
        self.start(code, **options)
        assert (reply := self.finish())["status"] == "ok", reply
        return self.outputs

    def widget(self, code, **options):
        """The last that the code shows."""
        shown = [each["data"][WIDGET] for each in self.run(code, **options) if WIDGET in each.get("data", {})]
        states = {each["comm_id"]: each["data"]["state"] for each in self.contents("comm_open")}
        return Widget(self, shown[-1]["model_id"], states[shown[-1]["model_id"]]["state"])


class Widget:
    def __init__(self, kernel, model, state):
        self.kernel, self.model, self.state = kernel, model, state

    def ask(self, question, **values):
        """The answer, the bytes of a download, or the message of a refusal."""
        content = {"id": uuid.uuid4().hex, "question": question, "values": values}
        self.kernel.send("comm_msg", {"comm_id": self.model, "data": {"method": "custom", "content": content}})
        self.kernel.wait()
        [message] = [each for each in self.kernel.messages if each["msg_type"] == "comm_msg"]
        reply = message["content"]["data"]["content"]
        return bytes(message["buffers"][0]) if "file" in reply else reply.get("error") or reply["answer"]


@contextmanager
def running_kernel(name, folder, kind=Kernel):
    environment = {key: value for key, value in os.environ.items() if key != "HIVE_KERNEL_WAREHOUSE"}
    manager, client = start_new_kernel(kernel_name=name, cwd=str(folder), env=environment, startup_timeout=PATIENCE)
    try:
        yield kind(manager, client, folder)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
