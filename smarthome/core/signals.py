"""The server's own life, for the layers that have work to start or put away."""

from django.dispatch import Signal

server_started = Signal()  # sent on the event loop; receivers are async, and spawn anything slow
server_stopping = Signal()
