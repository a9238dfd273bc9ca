"""A Kerberos realm in a folder: MIT's KDC on loopback, which reads no file of the machine's and asks no DNS."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from importlib.util import find_spec

from hiveserver2 import HOST, USER

REALM = "HIVE.TEST"
_START_SECONDS = 30
_CONFIGURATION = """
[libdefaults]
default_realm = {realm}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
rdns = false
qualify_shortname = ""
udp_preference_limit = 1
[realms]
{realm} = {{
kdc = {place}
kdc_listen = {place}
kdc_tcp_listen = {place}
database_name = {folder}/principals
key_stash_file = {folder}/stash
}}
[logging]
default = FILE:{folder}/kdc.log
"""


def missing_parts():
    programs = [each for each in ("krb5kdc", "kdb5_util", "kadmin.local", "kinit") if not shutil.which(each)]
    return programs + ["the Python package kerberos"] * (not find_spec("kerberos"))


def environment(folder):
    """For the KDC, its clients and the server."""
    return {
        "KRB5_CONFIG": f"{folder}/krb5.conf",
        "KRB5_KDC_PROFILE": f"{folder}/krb5.conf",
        "KRB5CCNAME": f"FILE:{folder}/tickets",
        "JAVA_TOOL_OPTIONS": f"-Djava.security.krb5.conf={folder}/krb5.conf",
    }


def kerberized(folder):
    """The settings of a HiveServer2 in the realm."""
    return {
        "hadoop.security.authentication": "kerberos",
        "hive.server2.authentication": "KERBEROS",
        "hive.server2.authentication.kerberos.principal": f"hive/localhost@{REALM}",
        "hive.server2.authentication.kerberos.keytab": folder / "keytab",
        "yarn.resourcemanager.principal": f"hive/localhost@{REALM}",
    }


@contextmanager
def running_kdc(folder):
    """Under `environment(folder)`. USER has a ticket, and `other` is a service that is not the server."""
    with socket.create_server((HOST, 0)) as free:
        place = f"{HOST}:{free.getsockname()[1]}"
    (folder / "krb5.conf").write_text(_CONFIGURATION.format(realm=REALM, place=place, folder=folder))
    _run("kdb5_util", "create", "-s", "-P", "throw-away")
    for name in (USER, "hive/localhost", "other/localhost"):
        _run("kadmin.local", "addprinc", "-randkey", name)
    _run("kadmin.local", "ktadd", "-k", folder / "keytab", USER, "hive/localhost")
    with subprocess.Popen(["krb5kdc", "-n"], stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while subprocess.run(["kinit", "-kt", folder / "keytab", USER], capture_output=True).returncode:
                assert time.monotonic() < deadline, (folder / "kdc.log").read_text()
                time.sleep(0.1)
            yield
        finally:
            process.kill()


def _run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
