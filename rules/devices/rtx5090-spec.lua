return {
  description = "NVIDIA GeForce RTX 5090",
  gigaops = 104800,
  peaks = {
    vector = { float64 = 1637, float32 = 104800, float16 = 104800, bfloat16 = 104800 },
    matrix = { tf32 = 104800, float16 = 209500, bfloat16 = 209500, float8 = 419000, int8 = 838000, float4 = 1676000 },
  },
  gb_per_sec = 1792,
  memory_bytes = 33677180928,
  intermediate_bytes = 96 << 20,
  multiprocessors = 170,
  clock_mhz = 2407,
  compute_capability = 12.0,
  overlap = true,
  rules = "gpu",
  extra = { resident_threads = 1536 },
  sources = {
    "Peaks and bandwidth: Linux Format, May 2025; public quotations of NVIDIA's Blackwell whitepaper",
    "The other peaks are derived from those of float16 and float32, by the architecture's ratios",
    "Resident threads: the table of compute capabilities in NVIDIA's CUDA programming guide",
    "Memory size: what CUDA reports on Linux in users' public logs",
  },
}
