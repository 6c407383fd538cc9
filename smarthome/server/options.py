"""The options of `serve` that decide Django's settings, and so must be known before those are read."""

from argparse import ArgumentParser


def add_network_options(parser: ArgumentParser) -> None:
    parser.add_argument("--lan", dest="SMARTHOME_LAN", action="store_true", help="serve HTTPS to the home network")
    parser.add_argument("--host", dest="SMARTHOME_LISTEN", metavar="ADDRESS", help="the address to listen on")
    parser.add_argument("--cert", dest="SMARTHOME_CERT", metavar="FILE", help="your own certificate chain, for --lan")
    parser.add_argument("--key", dest="SMARTHOME_KEY", metavar="FILE", help="its key, if that is in another file")


def as_variables(arguments: list[str]) -> dict[str, str]:
    """Each option stands for a variable, which is also how it reaches the workers."""
    parser = ArgumentParser(prog="smarthome serve", add_help=False)
    add_network_options(parser)
    return {name: str(value) for name, value in vars(parser.parse_known_args(arguments)[0]).items() if value}
