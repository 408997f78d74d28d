"""Cloud Storage on loopback: gcp-storage-emulator, with the preconditions, pages and faults that it lacks."""

import io
import json
import threading
from functools import partial
from urllib.parse import parse_qsl, unquote, urlparse

from gcp_storage_emulator.handlers.buckets import create_bucket
from gcp_storage_emulator.server import RequestHandler
from gcp_storage_emulator.storage import Storage

from tests.support.servers import Server, answer

_PAGE = 3


class Emulator(Server):
    """`fault(method, object name)` may give a status to answer with."""

    root = "gs://bucket"

    def __init__(self):
        self.storage = Storage(use_memory_fs=True)
        create_bucket("bucket", self.storage)
        self.fault = lambda method, name: None
        self.later_pages, self.lock = 0, threading.Lock()
        super().__init__(partial(_Handler, self.storage))

    def objects(self, prefix=""):
        return sorted(self.storage.get_file_list("bucket", prefix or None, None)[0], key=lambda entry: entry["name"])

    def names(self, prefix=""):
        return [entry["name"] for entry in self.objects(prefix)]


class _Handler(RequestHandler):
    def handle_shimmed(self):
        size = int(self.headers.get("Content-Length", 0))
        body, connection = self.rfile.read(size), self.wfile
        if len(body) == size:  # Else the client was killed, and the upload never happened.
            self.rfile, self.wfile = io.BytesIO(body), io.BytesIO()
            with self.server.lock:
                self._respond(body)
            connection.write(self.wfile.getvalue())

    def _respond(self, body):
        url = urlparse(self.path)
        query = dict(parse_qsl(url.query))
        name = unquote(url.path.partition("/o/")[2]) or query.get("prefix", "")
        if query.get("uploadType") == "multipart":
            name = json.loads(body.split(b"\r\n")[3])["name"]
        if status := self.server.fault(self.command, name):
            return answer(self, status)
        if "ifGenerationMatch" in query:
            now = next((entry["generation"] for entry in self.server.objects(name) if entry["name"] == name), "0")
            if now != query["ifGenerationMatch"]:
                return answer(self, 412)
        if self.command == "GET" and url.path.endswith("/b/bucket/o"):
            rest = [entry for entry in self.server.objects(name) if entry["name"] > query.get("pageToken", "")]
            self.server.later_pages += "pageToken" in query
            token = {"nextPageToken": rest[_PAGE - 1]["name"]} if len(rest) > _PAGE else {}
            return answer(self, 200, {"items": rest[:_PAGE], **token})
        return getattr(super(), f"do_{self.command}")()

    do_GET = do_POST = do_PUT = do_DELETE = handle_shimmed
