import threading
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError


class DatabaseWrapper(base.DatabaseWrapper):
    """Under ASGI each request has a thread of its own, so requests borrow from a pool. Lasting threads do not."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        thread = threading.current_thread()
        # Requests hold a connection while they wait for a database step, which must never wait for them in turn.
        self.is_lasting = thread is threading.main_thread() or thread.name.startswith("database")

    @property
    def pool(self) -> Any:
        return None if self.is_lasting else super().pool

    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                self.pool.check_connection(connection)
            except OperationalError:
                # After a restart all are dead. The pool's own check would find them one by one, pausing ever longer.
                self.pool.putconn(connection)
                self.pool.check()
                return super().get_new_connection(conn_params)
        return connection
