"""Usage: stage.py PORT FOLDER. The least staging API that `push` can upload to, on loopback."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

PORT, FOLDER = int(sys.argv[1]), Path(sys.argv[2])


class Stage(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        name = json.loads(self.body())["filename"]
        grant = {"url": f"http://127.0.0.1:{PORT}/{name}", "stageRef": f"@docberg/{name}"}
        self.answer(json.dumps(grant).encode())

    def do_PUT(self) -> None:
        (FOLDER / Path(self.path).name).write_bytes(self.body())
        self.answer(b"")

    def body(self) -> bytes:
        return self.rfile.read(int(self.headers["Content-Length"]))

    def answer(self, content: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


HTTPServer(("127.0.0.1", PORT), Stage).serve_forever()
