"""The server's own life, for the layers that have work to start."""

from django.dispatch import Signal

server_started = Signal()  # sent on the event loop; receivers are async, and spawn anything slow
