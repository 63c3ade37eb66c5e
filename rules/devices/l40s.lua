return {
  description = "NVIDIA L40S",
  gigaops = 91600,
  peaks = {
    vector = { float64 = 1430, float32 = 91600, float16 = 91600, bfloat16 = 91600 },
    matrix = { tf32 = 183000, float16 = 362000, bfloat16 = 362000, float8 = 733000, int8 = 733000 },
  },
  gb_per_sec = 864,
  memory_bytes = 47677177856,
  intermediate_bytes = 96 << 20,
  multiprocessors = 142,
  clock_mhz = 2520,
  overlap = true,
  rules = "gpu",
  extra = { resident_threads = 1536 },
  sources = {
    "Peaks and bandwidth: github.com/ai-dynamo/aiconfigurator, aic-core/src/aiconfigurator_core/systems",
    "Peaks: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "Peaks and bandwidth: itcreations.com/nvidia-gpu/nvidia-l40s-gpu-accelerator; hmc-tech.com",
    "The L2 size is from users' published device queries; some databases say 48 MB",
    "Resident threads: the table of compute capabilities in NVIDIA's CUDA programming guide",
    "Memory size: from a public log of an L20, for which nvidia-smi shows the same 46,068 MiB",
  },
}
