return {
  description = "NVIDIA H100 SXM 80 GB",
  gigaops = 66900,
  peaks = {
    vector = { float64 = 33500, float32 = 66900, float16 = 133800, bfloat16 = 133800 },
    matrix = {
      float64 = 66900, tf32 = 494700, float16 = 989400, bfloat16 = 989400,
      float8 = 1979000, int8 = 1979000,
    },
  },
  gb_per_sec = 3352,
  memory_bytes = 84942979072,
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
    "Peaks: NVIDIA's Ampere and Hopper architecture comparison tables, from third-party transcriptions",
    "Peaks and bandwidth: github.com/openxla/xla, xla/backends/gpu/target_config/specs",
    "Peaks and bandwidth: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "Memory size: github.com/openxla/xla, xla/backends/gpu/target_config/specs/h100_sxm.txtpb",
    "Link within a machine (NVLink 4): github.com/stas00/ml-engineering, network/README.md",
    "Links' latencies: what NCCL allows for a ring's step, github.com/NVIDIA/nccl, src/graph/tuning.cc",
    "Assumed: eight devices in a machine, each with a network link of 400 Gb/s",
  },
}
