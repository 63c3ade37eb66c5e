return {
  description = "NVIDIA V100 SXM2 32 GB",
  gigaops = 15700,
  peaks = {
    vector = { float64 = 7800, float32 = 15700, float16 = 31400 },
    matrix = { float16 = 125000 },
  },
  gb_per_sec = 900,
  memory_bytes = 34089730048,
  intermediate_bytes = 6 << 20,
  multiprocessors = 80,
  clock_mhz = 1530,
  compute_capability = 7.0,
  links = {
    devices_per_machine = 8,
    within = { gb_per_sec = 150, latency_ns = 470 },
    between = { gb_per_sec = 12.5, latency_ns = 2700 },
  },
  overlap = true,
  rules = "gpu",
  sources = {
    "Peaks and bandwidth: NVIDIA's Ampere and Hopper architecture comparison tables, from third-party transcriptions",
    "Bandwidth and layout: github.com/openxla/xla, xla/backends/gpu/target_config/specs",
    "Memory size: what CUDA reports in users' public logs",
    "Link within a machine (NVLink 2): github.com/stas00/ml-engineering, network/README.md",
    "Links' latencies: what NCCL allows for a ring's step, github.com/NVIDIA/nccl, src/graph/tuning.cc",
    "Assumed: eight devices in a machine, each with a network link of 100 Gb/s",
  },
}
