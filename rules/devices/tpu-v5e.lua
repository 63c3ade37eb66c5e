return {
  description = "Google TPU v5e, one chip",
  gigaops = 197000,
  peaks = {
    matrix = { bfloat16 = 197000, int8 = 394000, int4 = 788000 },
  },
  gb_per_sec = 820,
  memory_bytes = 17200000000,
  intermediate_bytes = 128 << 20,
  multiprocessors = 1,
  links = {
    devices_per_machine = 256,
    within = { gb_per_sec = 90, latency_ns = 1000 },
    between = { gb_per_sec = 3.125 },
  },
  overlap = true,
  sources = {
    "Peaks and bandwidth: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "Peaks and bandwidth: github.com/jax-ml/jax, jax/_src/pallas/mosaic/tpu_info.py",
    "The sources give no vector peak, so every other dtype and operation runs at the bfloat16 matrix rate",
    "Memory size: github.com/jax-ml/jax, jax/_src/pallas/mosaic/tpu_info.py",
    "Links: github.com/jax-ml/scaling-book, tpus.md. A pod counts as one machine, with a two-way ring on one axis",
  },
}
