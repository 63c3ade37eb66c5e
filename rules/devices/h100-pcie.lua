return {
  description = "NVIDIA H100 PCIe 80 GB",
  gigaops = 51200,
  peaks = {
    vector = { float64 = 25600, float32 = 51200, float16 = 102400, bfloat16 = 102400 },
    matrix = {
      float64 = 51200, tf32 = 378000, float16 = 756000, bfloat16 = 756000,
      float8 = 1513000, int8 = 1513000,
    },
  },
  gb_per_sec = 2039,
  memory_bytes = 84942979072,
  intermediate_bytes = 50 << 20,
  multiprocessors = 114,
  clock_mhz = 1755,
  compute_capability = 9.0,
  links = {
    devices_per_machine = 8,
    within = { gb_per_sec = 63, latency_ns = 1000 },
    between = { gb_per_sec = 50, latency_ns = 2700 },
  },
  overlap = true,
  rules = "gpu",
  sources = {
    "Peaks: NVIDIA's Ampere and Hopper architecture comparison tables, from third-party transcriptions",
    "Peaks and bandwidth: github.com/openxla/xla, xla/backends/gpu/target_config/specs",
    "Peaks: github.com/ai-dynamo/aiconfigurator, aic-core/src/aiconfigurator_core/systems",
    "Memory size: github.com/openxla/xla, xla/backends/gpu/target_config/specs/h100_pcie.txtpb",
    "Link within a machine (PCIe 5): github.com/stas00/ml-engineering, network/README.md",
    "Links' latencies: what NCCL allows for a ring's step, github.com/NVIDIA/nccl, src/graph/tuning.cc",
    "Assumed: eight devices in a machine, each with a network link of 400 Gb/s",
  },
}
