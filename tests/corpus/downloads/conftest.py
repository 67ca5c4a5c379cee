"""A server on loopback, which is all that these tests can reach."""

import http.server
import socket
import threading

import pytest

from seqlabel.cli import application


class Handler(http.server.BaseHTTPRequestHandler):
    """An answer is a file's bytes, or a function that writes to the handler."""

    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path)
        if answer is None:
            self.send_error(404)
        elif callable(answer):
            answer(self)
        else:
            self.begin({"Content-Length": len(answer)})
            self.wfile.write(answer)

    def begin(self, headers, status=200):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a test asked for {host}")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server():
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.asked = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=[0.005])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def data(tmp_path, monkeypatch):
    """The folder of corpora, which does not exist yet."""
    monkeypatch.setenv("SEQLABEL_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def command(capsys):
    """Runs one in this process, and gives what it printed."""

    def command(*arguments):
        application(arguments[0])(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr()

    return command
