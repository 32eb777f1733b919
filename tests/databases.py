"""Empty databases for tests: a SQLite file, and a private MariaDB server reached by its socket."""

import getpass
import os
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pymysql
import pytest
import sqlalchemy

PASSWORD = "hunter2-Zq"


@contextmanager
def mariadb_server():
    """Starts a server on a temporary folder, and yields the path of its socket."""
    search = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    server, installer = (shutil.which(n, path=search) for n in ["mariadbd", "mariadb-install-db"])
    if not (server and installer):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs mariadbd: install mariadb-server")
    # Not pytest's folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="mariadb") as folder:
        socket = f"{folder}/socket"
        options = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        options += ["--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0"]
        if os.geteuid() == 0:
            options.append(f"--user={getpass.getuser()}")
        setup = ["--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run([installer, *options, *setup], check=True, capture_output=True)
        serve = ["--skip-networking", f"--socket={socket}", f"--log-error={folder}/log"]
        with subprocess.Popen([server, *options, *serve], stderr=subprocess.DEVNULL) as process:
            try:
                _wait_for(socket, process)
                yield socket
            finally:
                process.kill()


def _wait_for(socket, process):
    deadline = time.monotonic() + 120
    while not Path(socket).exists():
        if process.poll() is not None or time.monotonic() > deadline:
            pytest.fail("mariadbd did not start")
        time.sleep(0.05)


def new_mariadb(socket, rights="ALL"):
    """The address of a new database, for a new user with a password. Its default is Latin-1."""
    name = f"t{secrets.token_hex(4)}"
    with pymysql.connect(unix_socket=socket, user="root") as root, root.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name} CHARACTER SET latin1")
        cursor.execute(f"GRANT {rights} ON {name}.* TO {name}@localhost IDENTIFIED BY '{PASSWORD}'")
    return f"mysql+pymysql://{name}:{PASSWORD}@localhost/{name}?unix_socket={socket}"


def execute(url, *statements):
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def dump(url):
    """Every table's rows, read without formbook."""
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
        return {
            name: [tuple(row) for row in connection.exec_driver_sql(f"SELECT * FROM {name}")]
            for name in sqlalchemy.inspect(connection).get_table_names()
        }
