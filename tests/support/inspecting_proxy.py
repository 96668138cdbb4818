"""An office network on loopback: a proxy that opens TLS with a certificate authority of its own.

It connects to nothing. Every name is answered by the loopback web, over HTTP/2 or HTTP/1.1, and
it also serves TLS directly on its port.
"""

import socket
import ssl
import threading
from contextlib import suppress
from email.message import Message
from socketserver import BaseRequestHandler, ThreadingTCPServer

import h2.config
import h2.connection
import h2.events
import trustme

from tests.support.web import Request

TLS_HANDSHAKE = b"\x16"


class Office(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, web, names):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.web, self.port = web, self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.authority = trustme.CA()
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.set_alpn_protocols(["h2", "http/1.1"])
        self.authority.issue_cert(*names).configure_cert(self.tls)
        self.tunnels, self.protocols = [], []
        self.breaks_http2 = False
        self.hung_up = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseRequestHandler):
    def handle(self):
        office = self.server
        with suppress(OSError):
            if self.request.recv(1, socket.MSG_PEEK) != TLS_HANDSHAKE:
                office.tunnels.append(self.request.recv(4096).split()[1].decode())
                self.request.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            with office.tls.wrap_socket(self.request, server_side=True) as secured:
                office.protocols.append(secured.selected_alpn_protocol())
                if secured.selected_alpn_protocol() == "h2":
                    self._serve_http2(secured)
                else:
                    office.web.finish_request(secured, self.client_address)
        office.hung_up.set()

    def _serve_http2(self, secured):
        """GET requests for small bodies. A reply with a fault is begun and never ended."""
        config = h2.config.H2Configuration(client_side=False, header_encoding="ascii")
        connection = h2.connection.H2Connection(config)
        connection.initiate_connection()
        while received := secured.recv(65536):
            for event in connection.receive_data(received):
                if isinstance(event, h2.events.RequestReceived):
                    self._answer(connection, event)
            secured.sendall(connection.data_to_send())

    def _answer(self, connection, event):
        if self.server.breaks_http2:
            connection.reset_stream(event.stream_id, h2.errors.ErrorCodes.HTTP_1_1_REQUIRED)
            return
        headers = Message()
        for name, value in event.headers:
            headers[name] = value
        reply = self.server.web.answer(Request("GET", headers[":path"], headers, b""))
        connection.send_headers(event.stream_id, [(":status", str(reply.status))])
        connection.send_data(event.stream_id, reply.body.encode(), end_stream=not reply.fault)
