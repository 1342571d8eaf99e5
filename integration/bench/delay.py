"""A TCP proxy on loopback that stands in for a long link.

It delays each byte, and charges a new connection the round trip of TCP's handshake. It has no loss, no limit on
bandwidth and no slow start.
"""
import contextlib
import queue
import socket
import threading
import time
from typing import Callable, Iterator

# Each piece with the time when it is due. An empty one is the end of the stream.
Line = queue.SimpleQueue[tuple[float, bytes]]


def spawn(task: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=task, args=arguments, daemon=True)
    thread.start()
    return thread


def take(source: socket.socket, line: Line, one_way: float) -> None:
    with contextlib.suppress(OSError):
        while piece := source.recv(1 << 18):
            line.put((time.monotonic() + one_way, piece))
    line.put((time.monotonic() + one_way, b""))


def give(line: Line, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while True:
            due, piece = line.get()
            time.sleep(max(0, due - time.monotonic()))
            if not piece:
                return sink.shutdown(socket.SHUT_WR)
            sink.sendall(piece)


def relay(near: socket.socket, port: int, round_trip: float) -> None:
    time.sleep(round_trip)
    with near, contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as far:
        threads = []
        for source, sink in [(near, far), (far, near)]:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line: Line = queue.SimpleQueue()
            threads += [spawn(take, source, line, round_trip / 2), spawn(give, line, sink)]
        for thread in threads:
            thread.join()


@contextlib.contextmanager
def delayed(address: str, round_trip: float) -> Iterator[str]:
    """The address of a proxy to this loopback address. A connection through it lasts until both of its ends close."""
    port = int(address.rpartition(":")[2])
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def accept() -> None:
            with contextlib.suppress(OSError):
                while True:
                    spawn(relay, listener.accept()[0], port, round_trip)

        acceptor = spawn(accept)
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            acceptor.join()
