#!/usr/bin/env python3
"""Times op records with PyTorch, and writes them again with `warm_ns` and `cold_ns` for `opcost fit`.

    opcost records -o records.jsonl
    bench/measure.py records.jsonl -o times.jsonl

`opcost measure` does this and the fit in one step. Both use the opcost package, installed or from `./dev build`.
"""

import argparse
import sys
from pathlib import Path

NO_LIMIT = 1e9  # seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("records", type=Path, help="op records, as `opcost records` writes them")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the timed records")
    parser.add_argument("--device", default="cuda", help="cuda (the default), cuda:N or cpu")
    args = parser.parse_args()

    sys.path.append(str(Path(__file__).resolve().parents[1] / "build" / "python"))
    from opcost import Error
    from opcost._measure import campaign, choice, files, progress

    try:
        files.check_output(args.output)
        records = files.read_records(args.records)
        machine = choice.choose("pytorch", args.device, threads=None)
        timing = campaign.Campaign(machine.timer, args.output, progress.Progress())
        timing.run(records, NO_LIMIT)
    except Error as problem:
        sys.exit(str(problem))
    if not timing.rows:
        sys.exit(f"{args.records}: no record could be timed")


if __name__ == "__main__":
    main()
