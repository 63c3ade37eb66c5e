-- Written by `opcost fit`, from eager.jsonl, channels-last.jsonl, training.jsonl.
return {
  extends = "rtx3090-spec",
  calibrated = "160 model runs from timm's benchmarks",
  evidence = {
    rules = "gpu",
    start_error = 0.213,
    model_error = 0.192,
    families = {
      attention = {
        shortest_ns = 370676, longest_ns = 28418304,
        mac_dtypes = { "float16" },
      },
      convolution = {
        shortest_ns = 58507, longest_ns = 100171384,
        mac_dtypes = { "float16", "float32" },
      },
      copy = { shortest_ns = 64116, longest_ns = 14383584 },
      elementwise = { shortest_ns = 30940, longest_ns = 15471590 },
      normalization = { shortest_ns = 36153, longest_ns = 30240428 },
      pool = { shortest_ns = 129927, longest_ns = 22765629 },
      product = {
        shortest_ns = 108537, longest_ns = 12043784,
        mac_dtypes = { "float16" },
      },
      reduction = { shortest_ns = 45091, longest_ns = 5690244 },
      resize = { shortest_ns = 301133, longest_ns = 1500139 },
      scatter = { shortest_ns = 366243, longest_ns = 411862 },
      view = { shortest_ns = 484426, longest_ns = 4422844 },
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
    bandwidth_share = 0.9094,
    -- batch normalisation: a 16-bit element with float32 statistics
    batch_norm_mixed_instructions = 10.25, -- not determined by the data
    -- batch normalisation in training: an element of each operand
    batch_training_instructions = 16.31, -- not determined by the data
    -- batch normalisation in training: loads waited for, for each planar element
    batch_training_loads = 0.6746,
    -- how many times as long results take to store with a bias
    bias_store = 1,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 1.196,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 3.878, -- not determined by the data
    -- PyTorch's depthwise kernel: a term of a filter's gradient
    depthwise_gradient_instructions = 196.9,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 4.393, -- not determined by the data
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 29.44,
    -- the speed of a filter's gradient, against the convolution's
    filter_gradient_share = 0.4518,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 23.53, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 0.7003, -- not determined by the data
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 19.31, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 4,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 1.07,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.9549,
    -- how much faster autotuning makes a 16-bit convolution of an image's few channels
    tuned_speed = 4.489, -- not determined by the data
  },
}
