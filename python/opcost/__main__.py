"""The `opcost` command, as pip installs it."""

import signal
import sys

from . import _library


def main() -> int:
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _library.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
