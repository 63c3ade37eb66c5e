-- Written by `opcost fit`, from eager.jsonl.
-- Use it with --rules roofline --rules /work/shared/timm/fused_cast.lua --rules gpu.
return {
  extends = "rtx5090-spec",
  calibrated = "100 model runs from timm's benchmarks",
  params = {
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 1, -- at its bound
    -- batch normalisation: a 16-bit element
    batch_norm_half_instructions = 27.95, -- not determined by the data
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 1.147,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 14.47,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 24.27, -- not determined by the data
    -- cuDNN's planar depthwise kernel: a tap
    depthwise_tiled_instructions = 14.91, -- not determined by the data
    -- a direct convolution's speed in 16 bits, against float32
    direct_half_share = 1.714,
    -- convolutions: bytes that a multiprocessor loads in a cycle
    implicit_feed_bytes = 57.36, -- not determined by the data
    -- strided loop: finding an element's place
    index_instructions = 68.88, -- not determined by the data
    -- layer normalisation: a thread
    layer_norm_thread_instructions = 120.4, -- not determined by the data
    -- what main memory adds to a load
    load_miss_ns = 215,
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 1.962,
    -- a 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 0.8196,
    -- share of a loop's bandwidth that tiles reach
    product_bandwidth_share = 0.7556,
    -- speed of the matrix units in a model, where power limits the clock
    sustained_share = 0.954,
  },
}
