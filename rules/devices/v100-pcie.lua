return {
  description = "NVIDIA V100 PCIe 32 GB",
  gigaops = 14000,
  peaks = {
    vector = { float64 = 7000, float32 = 14000, float16 = 28000 },
    matrix = { float16 = 112000 },
  },
  gb_per_sec = 900,
  memory_bytes = 34089730048,
  intermediate_bytes = 6 << 20,
  multiprocessors = 80,
  clock_mhz = 1380,
  compute_capability = 7.0,
  overlap = true,
  rules = "gpu",
  sources = {
    "Peaks and bandwidth: io-tech.fi's V100 PCIe launch report; sysrqmts.com",
    "Peaks: NVIDIA's Ampere and Hopper architecture comparison tables, from third-party transcriptions",
    "Bandwidth and layout: the device table of NeuSight's public measurements",
    "Memory size: what CUDA reports in users' public logs",
  },
}
