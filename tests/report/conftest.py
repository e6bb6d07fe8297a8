from tests.server.chromium import page  # noqa: F401
