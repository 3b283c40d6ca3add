import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from answers import words

BUNDLE = Path(__file__).parent / "node_modules/deep-chat/dist/deepChat.bundle.js"
PAGE = b"""<!doctype html><script type="module" src="/bundle.js"></script>
<deep-chat style="font-family: sans-serif; height: 600px" connect='{"url": "/chat", "stream": true}'
  requestBodyLimits='{"maxMessages": 0}' introMessage='{"text": "Welcome!"}'></deep-chat>"""


class Handler(BaseHTTPRequestHandler):
    def start(self, content_type):
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.end_headers()

    def do_GET(self):
        script = self.path == "/bundle.js"
        self.start("text/javascript" if script else "text/html")
        self.wfile.write(BUNDLE.read_bytes() if script else PAGE)

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        self.start("text/event-stream")
        try:
            for word in words(messages[-1]["text"], len(messages) // 2 + 1):
                self.wfile.write(f"data: {json.dumps({'text': word})}\n\n".encode())
        except RuntimeError as error:
            self.wfile.write(f"data: {json.dumps({'error': str(error)})}\n\n".encode())


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
