"""A model's time on several devices, through the Python package.

python3 devices.py resnet50.onnx BATCH DEVICE...
"""

import sys

import opcost


def main(path: str, batch: int, devices: list[str]) -> None:
    for point in opcost.sweep(path, dims={"batch": batch}, device=devices).points:
        print(f"{point.device}: {point.totals.time_ns} ns")


if __name__ == "__main__":
    if len(sys.argv) < 4 or not sys.argv[2].isdecimal():
        sys.exit("usage: devices.py MODEL BATCH DEVICE...")
    try:
        main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
    except opcost.Error as error:
        sys.exit(str(error))
