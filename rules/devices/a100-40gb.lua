return {
  description = "NVIDIA A100 40 GB",
  gigaops = 19500,
  peaks = {
    vector = { float64 = 9700, float32 = 19500, float16 = 78000, bfloat16 = 39000 },
    matrix = { float64 = 19500, tf32 = 156000, float16 = 312000, bfloat16 = 312000, int8 = 624000, int4 = 1248000 },
  },
  gb_per_sec = 1555,
  memory_bytes = 42298834944,
  intermediate_bytes = 40 << 20,
  multiprocessors = 108,
  clock_mhz = 1410,
  compute_capability = 8.0,
  overlap = true,
  rules = "gpu",
  sources = {
    "Peaks and bandwidth: NVIDIA's Ampere and Hopper architecture comparison tables, from third-party transcriptions",
    "Peaks: github.com/stas00/ml-engineering, compute/accelerator/README.md",
    "Bandwidth and layout: the device table of NeuSight's public measurements",
    "Memory size: github.com/openxla/xla, xla/backends/gpu/target_config/specs/a100_sxm_40.txtpb",
  },
}
