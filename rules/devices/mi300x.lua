return {
  description = "AMD Instinct MI300X",
  gigaops = 163400,
  peaks = {
    vector = { float64 = 81700, float32 = 163400 },
    matrix = {
      float64 = 163400, tf32 = 653700, float16 = 1307400, bfloat16 = 1307400,
      float8 = 2614900, int8 = 2614900, float32 = 163400,
    },
  },
  gb_per_sec = 5300,
  memory_bytes = 206141652992,
  intermediate_bytes = 256 << 20,
  multiprocessors = 304,
  clock_mhz = 2100,
  links = {
    devices_per_machine = 8,
    within = { gb_per_sec = 448, latency_ns = 470 },
    between = { gb_per_sec = 50, latency_ns = 2700 },
  },
  overlap = true,
  sources = {
    "Peaks and bandwidth: github.com/ROCm/ROCm, docs/conceptual/gpu-arch/mi300.md",
    "Peaks: github.com/pytorch/pytorch, torch/_inductor/analysis/device_info.py",
    "Bandwidth and layout: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "The fast memory is the last-level cache",
    "Memory size: what rocm-smi reports in users' public logs",
    "Link within a machine (xGMI, to all seven peers at once): github.com/stas00/ml-engineering, network/README.md",
    "Links' latencies: what NCCL allows for a ring's step, github.com/NVIDIA/nccl, src/graph/tuning.cc",
    "Assumed: eight devices in a machine, each with a network link of 400 Gb/s",
  },
}
