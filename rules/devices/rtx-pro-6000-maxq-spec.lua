return {
  description = "NVIDIA RTX PRO 6000 Max-Q",
  gigaops = 109700,
  peaks = {
    vector = { float64 = 1714, float32 = 109700, float16 = 109700, bfloat16 = 109700 },
    matrix = { tf32 = 219500, float16 = 438900, bfloat16 = 438900, float8 = 877900, int8 = 877900, float4 = 1756000 },
  },
  gb_per_sec = 1792,
  memory_bytes = 101973950464,
  intermediate_bytes = 128 << 20,
  multiprocessors = 188,
  clock_mhz = 2280,
  compute_capability = 12.0,
  overlap = true,
  rules = "gpu",
  extra = { resident_threads = 1536 },
  sources = {
    "Peaks and bandwidth: technical.city; public quotations of NVIDIA's Blackwell whitepaper",
    "The other peaks are derived from those of float16 and float32, by the architecture's ratios",
    "Resident threads: the table of compute capabilities in NVIDIA's CUDA programming guide",
    "Memory size: what CUDA reports on Linux in users' public logs",
  },
}
