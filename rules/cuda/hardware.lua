-- Sizes that all NVIDIA GPUs share, from the CUDA programming guide.
return {
  WARP = 32, -- threads that run in step
  WIDE_LOAD = 16, -- bytes: the most that a thread loads at once, and only from a multiple of it
  SECTOR = 32, -- bytes that L1 fetches from L2
  LINE = 128, -- bytes that L1 looks up at once
  FLOAT32 = 4, -- bytes
  FLOAT16 = 2, -- bytes
  FLOPS_PER_MAC = 2, -- a multiply and an add

  -- The first compute capability of each generation.
  AMPERE = 8.0,
  HOPPER = 9.0,
  BLACKWELL = 10.0,
  SMALL_BLACKWELL = 11.0, -- the embedded and desktop chips, whose matrix units are programmed like Ampere's
}
