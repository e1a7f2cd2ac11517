"""A small forum on loopback, which hides the posts that are held and obeys signed rulings."""

import base64
import hashlib
import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


class Receiver:
    """`answer(handler)`, if set, replaces its usual one."""

    def __init__(self):
        self.port, self.secret, self.answer, self.server = 0, "", None, None
        self.requests, self.events = [], []

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                receiver.requests.append((self.path, self.headers["webhook-id"]))
                if receiver.answer:
                    return receiver.answer(self)
                if genuine := receiver.verifies(self.headers, body):
                    receiver.take(json.loads(body))
                return self.reply(204 if genuine else 401)

            def reply(self, status, headers=()):
                self.send_response(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}/rulings?key=abc"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def verifies(self, headers, body):
        signed = b".".join([headers["webhook-id"].encode(), headers["webhook-timestamp"].encode(), body])
        expected = hmac.new(base64.b64decode(self.secret[6:]), signed, hashlib.sha256).digest()
        fresh = abs(time.time() - int(headers["webhook-timestamp"])) < 300
        return fresh and headers["webhook-signature"] == f"v1,{base64.b64encode(expected).decode()}"

    def take(self, event):
        self.events.append(event)


class Forum(Receiver):
    def __init__(self, api):
        super().__init__()
        self.api, self.session, self.posts = api, requests.Session(), {}
        self.session.trust_env = False

    def write(self, id_, text):
        answer = self.session.post(self.api + "submissions/", json={"id": id_, "text": text}).json()
        self.posts[id_] = {"revision": answer["revision"], "visible": answer["action"] == "allow"}
        return answer

    def take(self, event):
        post = self.posts[event["data"]["id"]]
        if post["revision"] == event["data"]["revision"]:
            post["visible"] = event["data"]["visible"]
        super().take(event)

    @property
    def hidden(self):
        return {id_ for id_, post in self.posts.items() if not post["visible"]}
