return {
  description = "Google TPU v5p, one chip",
  gigaops = 459000,
  peaks = {
    matrix = { bfloat16 = 459000, int8 = 918000, int4 = 1840000 },
  },
  gb_per_sec = 2760,
  memory_bytes = 103000000000,
  intermediate_bytes = 128 << 20,
  multiprocessors = 2,
  links = {
    devices_per_machine = 8960,
    within = { gb_per_sec = 180, latency_ns = 1000 },
    between = { gb_per_sec = 6.25 },
  },
  overlap = true,
  sources = {
    "Peaks and bandwidth: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "Peaks and bandwidth: github.com/jax-ml/jax, jax/_src/pallas/mosaic/tpu_info.py",
    "The sources give no vector peak, so every other dtype and operation runs at the bfloat16 matrix rate",
    "JAX gives 2,460 GB/s",
    "Memory size: github.com/jax-ml/jax, jax/_src/pallas/mosaic/tpu_info.py",
    "Links: github.com/jax-ml/scaling-book, tpus.md. A pod counts as one machine, with a two-way ring on one axis",
  },
}
