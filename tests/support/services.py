"""A stand-in on loopback for the services that a user can configure: a chat model, SearXNG and transcription."""

import logging
import threading

from flask import Flask, request
from werkzeug.serving import make_server


class Services:
    def __init__(self):
        self.reset()

    def reset(self):
        self.says = None
        """What the model or the transcriber writes. With None, they fail."""
        self.results = []
        self.gate = threading.Event()
        """Cleared, it keeps the model thinking."""
        self.gate.set()
        self.prompts, self.searches, self.uploads = [], [], []

    def __enter__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        app = Flask(__name__)
        app.post("/v1/chat/completions")(self._complete)
        app.post("/v1/audio/transcriptions")(self._transcribe)
        app.get("/search")(self._search)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.gate.set()
        self._server.shutdown()
        self._server.server_close()

    def _complete(self):
        self.prompts.append("\n".join(message["content"] for message in request.json["messages"]))
        self.gate.wait(60)
        return ({}, 500) if self.says is None else {"choices": [{"message": {"content": self.says}}]}

    def _transcribe(self):
        self.uploads.append({**request.form, "wav": request.files["file"].read(), "key": request.authorization})
        return ({}, 500) if self.says is None else {"text": self.says}

    def _search(self):
        self.searches.append(request.args["q"])
        return {"results": self.results}
