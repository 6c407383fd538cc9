"""Times the real server against loopback stand-ins. docs/speed.md has the method and the figures."""
