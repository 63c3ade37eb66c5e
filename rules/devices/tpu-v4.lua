return {
  description = "Google TPU v4, one chip",
  gigaops = 275000,
  peaks = {
    matrix = { bfloat16 = 275000, int8 = 275000 },
  },
  gb_per_sec = 1200,
  memory_bytes = 34400000000,
  intermediate_bytes = 32 << 20,
  multiprocessors = 2,
  links = {
    devices_per_machine = 4096,
    within = { gb_per_sec = 90, latency_ns = 1000 },
    between = { gb_per_sec = 6.25 },
  },
  overlap = true,
  sources = {
    "Peaks and bandwidth: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "Peaks and bandwidth: github.com/jax-ml/jax, jax/_src/pallas/mosaic/tpu_info.py",
    "The sources give no vector peak, so every other dtype and operation runs at the bfloat16 matrix rate",
    "The fast memory is VMEM; 134 MB of CMEM is left out",
    "Memory size: github.com/jax-ml/jax, jax/_src/pallas/mosaic/tpu_info.py",
    "Links: github.com/jax-ml/scaling-book, tpus.md. A pod counts as one machine, with a two-way ring on one axis",
  },
}
