return {
  description = "NVIDIA T4",
  gigaops = 8100,
  peaks = {
    vector = { float64 = 250, float32 = 8100 },
    matrix = { float16 = 65000, int8 = 130000, int4 = 260000 },
  },
  gb_per_sec = 320,
  memory_bytes = 15843721216,
  intermediate_bytes = 4 << 20,
  multiprocessors = 40,
  clock_mhz = 1590,
  compute_capability = 7.5,
  overlap = true,
  rules = "gpu",
  extra = { resident_threads = 1024 },
  sources = {
    "Peaks and bandwidth: sysrqmts.com/en/gpus/nvidia/tesla/t4; geektopia.es's launch report",
    "Bandwidth and layout: the device table of NeuSight's public measurements",
    "Resident threads: the table of compute capabilities in NVIDIA's CUDA programming guide",
    "Memory size: deviceQuery's output at chiemon.github.io; github.com/NVIDIA/DALI/issues/1813",
  },
}
