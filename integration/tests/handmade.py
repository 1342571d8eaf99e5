"""A client and a player written from the .proto files alone, for calls that our own programs never make."""
import hashlib
import os
import queue
import subprocess
import sys
import types

from harness import PATIENCE, ROOT

# Tests start programs while channels are open. Each child execs at once, and needs no gRPC of its own.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
import grpc  # noqa: E402


def compile_messages(folder):
    """Every message of the contract, as attributes of one object."""
    sources = sorted((ROOT / "proto/orkige/test/v1").glob("*.proto"))
    subprocess.run(["protoc", f"-I{ROOT / 'proto'}", f"--python_out={folder}", *sources], check=True)
    sys.path.insert(0, str(folder))
    try:
        from orkige.test.v1 import agent_pb2, service_pb2
    finally:
        sys.path.remove(str(folder))
    modules = agent_pb2, service_pb2
    return types.SimpleNamespace(
        services={name: found for module in modules for name, found in module.DESCRIPTOR.services_by_name.items()},
        **{name: getattr(module, name) for module in modules for name in module.DESCRIPTOR.message_types_by_name},
    )


def leb128(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + leb128(number >> 7)


def sha256(data):
    return hashlib.sha256(data).digest()


def snapshot(files):
    """Encodes {path: content}, where None makes a folder and a str a link. The paths are not checked."""
    encoded, previous = b"orkige-snapshot\n" + leb128(1) + leb128(len(files)), b""
    for name, content in sorted(files.items()):
        path = name.encode()
        shared = len(os.path.commonprefix([path, previous]))
        encoded += leb128(shared) + leb128(len(path) - shared) + path[shared:]
        if content is None:
            encoded += b"d"
        elif isinstance(content, str):
            encoded += b"l" + leb128(len(content)) + content.encode()
        else:
            encoded += b"f" + leb128(len(content)) + sha256(content)
        previous = path
    return encoded


class Stream:
    """A call that streams both ways."""

    def __init__(self, begin):
        self.outgoing = queue.SimpleQueue()
        self.send = self.outgoing.put
        self.replies = begin(iter(self.outgoing.get, None))
        if not self.replies.add_callback(self.close):
            self.close()

    def close(self):
        self.outgoing.put(None)


class Caller:
    """A TLS channel to a Server. Its calls carry the token of `role`, or none."""

    def __init__(self, pb, server, role):
        self.pb = pb
        self.metadata = (
            [("authorization", f"Bearer {(server.keys / role / 'token').read_text().strip()}")] if role else []
        )
        trusted = grpc.ssl_channel_credentials((server.keys / "client/ca.pem").read_bytes())
        name = (server.keys / "client/server-name").read_text().strip()
        options = [("grpc.ssl_target_name_override", name), ("grpc.enable_http_proxy", 0)]
        self.channel = grpc.secure_channel(server.address, trusted, options)

    def begin(self, name, requests):
        """On the wire every call is a stream each way, so this serves for all. Returns the replies as they come."""
        service, method = name.split("/")
        reply = getattr(self.pb, self.pb.services[service].methods_by_name[method].output_type.name)
        path = f"/orkige.test.v1.{name}"
        invoke = self.channel.stream_stream(path, lambda message: message.SerializeToString(), reply.FromString)
        return invoke(requests, metadata=self.metadata, timeout=PATIENCE)

    def call(self, name, *requests):
        return list(self.begin(name, iter(requests)))

    def stream(self, name):
        return Stream(lambda requests: self.begin(name, requests))

    def blob(self, data):
        return self.pb.Blob(sha256=sha256(data), size=len(data))

    def submission(self, files, **fields):
        pb = self.pb
        settings = pb.Settings(timeout_seconds=60, grace_seconds=5, memory_limit_bytes=1 << 28)
        index = pb.Snapshot(index=self.blob(snapshot(files)), folder=b"game")
        return pb.Submission(**{"protocol": 1, "run": "hand-made", "snapshot": index, "settings": settings, **fields})

    def submit(self, files, submission=None, tamper=None):
        """Returns the content that was asked for. `tamper` changes each Chunk before it goes."""
        pb = self.pb
        held = {sha256(data): data for data in [snapshot(files), *files.values()] if isinstance(data, bytes)}
        stream, asked = self.stream("Runs/Submit"), []
        stream.send(pb.FromSubmitter(submission=submission or self.submission(files)))
        for wanted in stream.replies:
            for blob in wanted.blobs:
                asked.append(held[blob.sha256])
                chunk = pb.Chunk(blob=blob, data=asked[-1])
                if tamper:
                    tamper(chunk)
                stream.send(pb.FromSubmitter(content=pb.Chunks(chunks=[chunk])))
        return asked

    def follow(self, run="hand-made", lines=0):
        return b"".join(u.artifact for u in self.call("Runs/Follow", self.pb.FollowRequest(run=run, lines=lines)))


class Player:
    """A player that does only what it is told, and sends no heartbeat."""

    def __init__(self, caller, name):
        self.pb, self.name, self.secret = caller.pb, name, b"the secret of " + name
        self.stream = caller.stream("Players/Attach")
        self.leases, self.sent, self.acknowledged = [], 0, 0
        kind = {"engine": b"hand", "engine_version": b"1", "architecture": b"any"}
        self.tell(hello=self.pb.Hello(protocol=1, name=name, instance=self.secret, **kind))

    def listen(self):
        message = next(self.stream.replies)
        self.leases += [command.lease for command in message.commands if command.HasField("lease")]
        self.acknowledged = message.acknowledged_bytes or self.acknowledged

    def tell(self, **fields):
        """Returns once the server has dealt with the message."""
        message = self.pb.FromPlayer(acknowledge=True, **fields)
        self.sent += message.ByteSize()
        self.stream.send(message)
        while self.acknowledged < self.sent:
            self.listen()

    def next_lease(self):
        while not self.leases:
            self.listen()
        return self.leases.pop(0)

    def report(self, lease, *events):
        """Each event is {field: message}."""
        self.tell(events=[self.pb.Event(lease=lease.id, **event) for event in events])

    def begin(self, lease, name):
        declared = self.pb.Declared(tests=[self.pb.Test(name=name, selected=True)], complete=True)
        self.report(lease, {"declared": declared}, {"started": self.pb.Started(name=name)})

    def end(self, lease, name, status):
        self.report(lease, {"finished": self.pb.Finished(name=name, status=status)}, {"done": self.pb.Done()})
