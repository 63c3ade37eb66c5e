return {
  description = "NVIDIA GeForce RTX 4090",
  gigaops = 82600,
  peaks = {
    vector = { float64 = 1290, float32 = 82600, float16 = 82600, bfloat16 = 82600 },
    matrix = { tf32 = 82600, float16 = 165200, bfloat16 = 165200, float8 = 330300, int8 = 660600, int4 = 1321000 },
  },
  gb_per_sec = 1008,
  memory_bytes = 25393692672,
  intermediate_bytes = 72 << 20,
  multiprocessors = 128,
  clock_mhz = 2520,
  compute_capability = 8.9,
  overlap = true,
  rules = "gpu",
  extra = { resident_threads = 1536 },
  sources = {
    "Peaks and bandwidth: waredb.com/processor/nvidia-geforce-rtx-4090; thefpsreview.com",
    "Resident threads: the table of compute capabilities in NVIDIA's CUDA programming guide",
    "Memory size: what PyTorch reports on Linux in users' public logs",
  },
}
