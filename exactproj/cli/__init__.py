"""The command line. It holds no mathematics."""

import signal

from exactproj.cli.commands import main


def run() -> None:
    # Python would hold Ctrl-C back until a FLINT call returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    main(prog_name="exactproj")
