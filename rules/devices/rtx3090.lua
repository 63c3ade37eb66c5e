-- Written by `opcost fit`, from eager.jsonl, channels-last.jsonl, training.jsonl.
return {
  extends = "rtx3090-spec",
  calibrated = "160 model runs from timm's benchmarks",
  evidence = {
    rules = "gpu",
    model_error = 0.166,
    families = {
      attention = {
        shortest_ns = 367185, longest_ns = 28024674,
        mac_dtypes = { "float16" },
      },
      convolution = {
        shortest_ns = 56225, longest_ns = 100407102,
        mac_dtypes = { "float16", "float32" },
      },
      copy = { shortest_ns = 63240, longest_ns = 13356421 },
      elementwise = { shortest_ns = 28898, longest_ns = 14403738 },
      normalization = { shortest_ns = 36279, longest_ns = 30049128 },
      pool = { shortest_ns = 130733, longest_ns = 23504245 },
      product = {
        shortest_ns = 112897, longest_ns = 11915897,
        mac_dtypes = { "float16" },
      },
      reduction = { shortest_ns = 48060, longest_ns = 6025955 },
      resize = { shortest_ns = 319572, longest_ns = 1583694 },
      scatter = { shortest_ns = 351576, longest_ns = 395434 },
      view = { shortest_ns = 512106, longest_ns = 4677303 },
    },
    params = {
      "average_pool_instructions", "bandwidth_share", "batch_norm_half_instructions", "batch_norm_instructions",
      "batch_norm_mixed_instructions", "batch_training_instructions", "batch_training_loads", "bias_store",
      "block_cycles", "block_sum_instructions", "clock_share", "code_fetch_ns", "concat_instructions", "concat_loads",
      "concat_view_instructions", "conversion_elements", "crowding_exponent", "dependent_cycles",
      "depthwise_gradient_instructions", "depthwise_half_instructions", "depthwise_instructions", "depthwise_large",
      "depthwise_loads", "depthwise_stride_exponent", "depthwise_thread_instructions", "depthwise_tiled_instructions",
      "direct_feed_bytes", "direct_half_share", "direct_share", "direct_stall_ns", "direct_start_cycles",
      "direct_step_cycles", "direct_store_bytes", "efficient_alone", "efficient_half_score_cycles", "efficient_mask",
      "efficient_tile_cycles", "filter_gradient_share", "flash2_score_cycles", "flash2_share", "flash2_tile_cycles",
      "flash_stall_ns", "gather_instructions", "grouped_feed", "implicit_feed_bytes", "implicit_start_cycles",
      "implicit_store_bytes", "index_instructions", "interpolate_instructions", "l2_reach", "l2_read_bytes",
      "l2_sure_share", "l2_write_bytes", "large_filter_feed", "launch_ns", "layer_norm_instructions",
      "layer_norm_sum_loads", "layer_norm_thread_instructions", "line_cycles", "load_cycles", "load_miss_ns",
      "matrix_feed_bytes", "matrix_share", "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles",
      "matrix_store_bytes", "matrix_tile_cycles", "max_pool_instructions", "max_tap_instructions", "miss_ns",
      "moments_instructions", "narrow_load_exponent", "narrow_store_exponent", "nearest_instructions",
      "operand_instructions", "operation_instructions", "overlap_exponent", "packed_feed", "pad_filters_cycles",
      "pad_input_cycles", "pointwise_share", "pool_row_loads", "product_bandwidth_share", "read_alignment_exponent",
      "record_launch_ns", "reduce_combine_loads", "reduce_index_instructions", "reduce_instructions",
      "reduce_thread_instructions", "reflect_instructions", "sector_cycles", "setup_cycles", "small_kernel_cycles",
      "split_bytes", "split_cycles", "sustained_share", "tile_counter_cycles", "tuned_speed", "unaligned_feed_bytes",
      "unaligned_start_cycles", "unaligned_step_cycles", "unaligned_store_bytes", "vectorized_chains",
      "write_alignment_exponent",
    },
  },
  params = {
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 1, -- at its bound
    -- batch normalisation: a 16-bit element with float32 statistics
    batch_norm_mixed_instructions = 11.52, -- not determined by the data
    -- batch normalisation in training: an element of each operand
    batch_training_instructions = 18.02, -- not determined by the data
    -- batch normalisation in training: loads waited for, for each planar element
    batch_training_loads = 0.6449,
    -- how many times as long results take to store with a bias
    bias_store = 1,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 1.213,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 5.188, -- not determined by the data
    -- PyTorch's depthwise kernel: a term of a filter's gradient
    depthwise_gradient_instructions = 174.4,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 4.285, -- not determined by the data
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 31.72,
    -- the speed of a filter's gradient, against the convolution's
    filter_gradient_share = 0.4195,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 14.34, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.091, -- not determined by the data
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 20.2, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.5,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 0.9991,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.9539,
    -- how much faster autotuning makes a 16-bit convolution of an image's few channels
    tuned_speed = 3.971, -- not determined by the data
  },
}
