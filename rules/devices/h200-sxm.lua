return {
  description = "NVIDIA H200 SXM 141 GB",
  gigaops = 67000,
  peaks = {
    vector = { float64 = 33500, float32 = 67000, float16 = 133800, bfloat16 = 133800 },
    matrix = {
      float64 = 66900, tf32 = 494500, float16 = 989000, bfloat16 = 989000,
      float8 = 1979000, int8 = 1979000,
    },
  },
  gb_per_sec = 4800,
  memory_bytes = 150109880320,
  intermediate_bytes = 50 << 20,
  multiprocessors = 132,
  clock_mhz = 1980,
  compute_capability = 9.0,
  links = {
    devices_per_machine = 8,
    within = { gb_per_sec = 450, latency_ns = 470 },
    between = { gb_per_sec = 50, latency_ns = 2700 },
  },
  overlap = true,
  rules = "gpu",
  sources = {
    "Peaks and bandwidth: github.com/openxla/xla, xla/backends/gpu/target_config/specs",
    "Peaks and bandwidth: github.com/ai-dynamo/aiconfigurator, aic-core/src/aiconfigurator_core/systems",
    "Peaks: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "The float64 and 16-bit vector peaks are derived: units x rate x clock",
    "Memory size: what PyTorch reported on the measured card, in bench/data/h200",
    "Link within a machine (NVLink 4): github.com/stas00/ml-engineering, network/README.md",
    "Links' latencies: what NCCL allows for a ring's step, github.com/NVIDIA/nccl, src/graph/tuning.cc",
    "Assumed: eight devices in a machine, each with a network link of 400 Gb/s",
  },
}
