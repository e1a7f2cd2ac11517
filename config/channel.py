from waitress.channel import HTTPChannel

from config.bodies import WaryParser

SMALL_ANSWER_BYTES = 2**16


class QuietChannel(HTTPChannel):
    """A connection that leaves a small answer to the thread that writes it.

    Waitress's main loop otherwise spins until that thread has sent it, and keeps taking the interpreter from
    it to do so. Whatever the thread could not send goes out when its request ends.
    """

    parser_class = WaryParser

    def writable(self) -> bool:
        if self.requests and self.total_outbufs_len < SMALL_ANSWER_BYTES:
            return self.will_close
        return super().writable()
