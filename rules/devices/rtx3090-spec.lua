return {
  description = "NVIDIA GeForce RTX 3090",
  gigaops = 35600,
  peaks = {
    vector = { float64 = 556, float32 = 35600, float16 = 35600, bfloat16 = 35600 },
    matrix = { tf32 = 35600, float16 = 71200, bfloat16 = 71200, int8 = 284700, int4 = 569300 },
  },
  gb_per_sec = 936,
  memory_bytes = 25438126080,
  intermediate_bytes = 6 << 20,
  multiprocessors = 82,
  clock_mhz = 1695,
  compute_capability = 8.6,
  overlap = true,
  rules = "gpu",
  extra = { resident_threads = 1536 },
  sources = {
    "Peaks and bandwidth: holynerdvana.blogspot.com. Its float16 peak is halved, since sums are kept in float32",
    "The other peaks are derived from those of float16 and float32, by the architecture's ratios",
    "Resident threads: the table of compute capabilities in NVIDIA's CUDA programming guide",
    "Memory size: what CUDA reports on Linux in users' public logs",
  },
}
