"""The `opcost` command, as pip installs it."""

import signal
import sys

from . import _library
from ._measure import command as measure_command


def main() -> int:
    words = sys.argv[1:]
    if words[:1] == ["measure"] and not {"-h", "--help"} & set(words):
        return measure_command.main(words[1:])
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _library.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
