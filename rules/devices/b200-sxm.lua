return {
  description = "NVIDIA B200 SXM 180 GB",
  gigaops = 74400,
  peaks = {
    vector = { float64 = 37200, float32 = 74400, float16 = 74400, bfloat16 = 74400 },
    matrix = {
      float64 = 37200, tf32 = 1125000, float16 = 2250000, bfloat16 = 2250000,
      float8 = 4500000, int8 = 4500000, float4 = 9000000,
    },
  },
  gb_per_sec = 7672,
  memory_bytes = 191502876672,
  intermediate_bytes = 253 << 19, -- 126.5 MiB
  multiprocessors = 148,
  clock_mhz = 1965,
  compute_capability = 10.0,
  links = {
    devices_per_machine = 8,
    within = { gb_per_sec = 900, latency_ns = 470 },
    between = { gb_per_sec = 50, latency_ns = 2700 },
  },
  overlap = true,
  rules = "gpu",
  sources = {
    "Peaks and bandwidth: github.com/openxla/xla, xla/backends/gpu/target_config/specs",
    "Peaks and bandwidth: github.com/ai-dynamo/aiconfigurator, aic-core/src/aiconfigurator_core/systems",
    "Peaks: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "The float64 and vector peaks are derived: units x rate x clock",
    "Other sources give 7,700 or 8,000 GB/s",
    "Memory size: github.com/openxla/xla, xla/backends/gpu/target_config/specs/b200.txtpb",
    "Link within a machine (NVLink 5): github.com/stas00/ml-engineering, network/README.md",
    "Links' latencies: what NCCL allows for a ring's step, github.com/NVIDIA/nccl, src/graph/tuning.cc",
    "Assumed: eight devices in a machine, each with a network link of 400 Gb/s",
  },
}
