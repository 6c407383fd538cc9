"""A pytest plugin, `-p tests.server.database_only`: leave out the tests that would be the same on any database."""


def pytest_collection_modifyitems(items):
    items[:] = [
        item
        for item in items
        if {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db")
    ]
