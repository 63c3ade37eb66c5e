-- The machine as `opcost measure` found it, before any fit.
return {
  description = "AMD EPYC, 1 thread, onnxruntime 1.32.0",
  rules = "cpu",
  multiprocessors = 1,
  clock_mhz = 2596,
  gigaops = 166.144,
  peaks = { vector = { float64 = 83.072, float32 = 166.144 } },
  gb_per_sec = 37.9031,
  memory_bytes = 25273532416,
  intermediate_bytes = 33554432,
  overlap = true,
  extra = { vector_bytes = 64, core_cache_bytes = 1048576 },
  sources = { "Cores, clock and caches: Linux", "Peaks: two multiply-add units a core", "Bandwidth: measured" },
}
