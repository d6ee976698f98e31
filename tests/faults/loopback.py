"""A real sshd on loopback, with keys of its own, and an `ssh` that knows only that."""

import contextlib
import os
import queue
import shlex
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path


class Wire:
    """Forwards a port. It can delay what it carries, and be cut."""

    def __init__(self, port: int, round_trip_seconds: float) -> None:
        self.delay = round_trip_seconds / 2
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self.listener.getsockname()[1]
        self.connections: list[socket.socket] = []
        threading.Thread(target=self.accept, args=(port,), daemon=True).start()

    def accept(self, port: int) -> None:
        with contextlib.suppress(OSError):
            while True:
                ends = self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                self.connections += ends
                for source, sink in ends, ends[::-1]:
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    pieces: queue.Queue[tuple[float, bytes]] = queue.Queue()
                    for work, end in (self.take, source), (self.give, sink):
                        threading.Thread(target=work, args=(end, pieces), daemon=True).start()

    def take(self, source: socket.socket, pieces: queue.Queue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            while piece := source.recv(1 << 20):
                pieces.put((time.monotonic() + self.delay, piece))
        pieces.put((0, b""))

    def give(self, sink: socket.socket, pieces: queue.Queue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            for due, piece in iter(pieces.get, (0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_WR)

    def cut(self) -> None:
        while self.connections:
            with self.connections.pop() as connection, contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def server(folder: Path, round_trip_seconds: float = 0, variables: dict[str, str] | None = None) -> Iterator[Wire]:
    """With `folder`/bin first on the PATH, the host `direct` is the server, and `wired` is the same over the wire."""
    for key in "host", "user":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    wire = Wire(port, round_trip_seconds)
    settings = " ".join(f'"{name}={value}"' for name, value in ({"XDG_CACHE_HOME": f"{folder}/cache"} | (variables or {})).items())
    (folder / "sshd_config").write_text(
        f'ListenAddress 127.0.0.1:{port}\nHostKey "{folder}/host"\nAuthorizedKeysFile "{folder}/user.pub"\nPidFile none\n'
        f"StrictModes no\nUsePAM no\nPasswordAuthentication no\nMaxStartups 100\nSetEnv {settings}\n")
    (folder / "known_hosts").write_text("loopback " + (folder / "host.pub").read_text())
    (folder / "ssh_config").write_text(
        f'Host wired\n Port {wire.port}\nHost *\n HostName 127.0.0.1\n Port {port}\n HostKeyAlias loopback\n'
        f' UserKnownHostsFile "{folder}/known_hosts"\n IdentityFile "{folder}/user"\n IdentitiesOnly yes\n')
    (folder / "bin").mkdir(exist_ok=True)
    for name in "ssh", "scp":
        (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {shutil.which(name)} -F {shlex.quote(f"{folder}/ssh_config")} "$@"\n')
        (folder / "bin" / name).chmod(0o755)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    with subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", folder / "sshd_config", "-E", folder / "sshd.log"]) as daemon:
        try:
            while daemon.poll() is None and not is_open(port):
                time.sleep(0.02)
            yield wire
        finally:
            daemon.terminate()
            wire.cut()
            wire.listener.close()


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
