-- Written by `opcost fit`, for several rule sets.
return {
  extends = "rtx5090-spec",
  calibrated = "100 model runs from timm's benchmarks",
  evidence = {
    rules = "gpu",
    model_error = 0.135,
    families = {
      attention = {
        shortest_ns = 168167, longest_ns = 12601696,
        mac_dtypes = { "float16" },
      },
      convolution = {
        shortest_ns = 44065, longest_ns = 45719207,
        mac_dtypes = { "float16", "float32" },
      },
      copy = { shortest_ns = 83911, longest_ns = 7362801 },
      elementwise = { shortest_ns = 20688, longest_ns = 11593565 },
      gather = { shortest_ns = 815306, longest_ns = 2701434 },
      normalization = { shortest_ns = 17641, longest_ns = 17699100 },
      pool = { shortest_ns = 293076, longest_ns = 10956211 },
      product = {
        shortest_ns = 44658, longest_ns = 31081873,
        mac_dtypes = { "float16", "float32" },
      },
      reduction = { shortest_ns = 84667, longest_ns = 3939766 },
      resize = { shortest_ns = 144595, longest_ns = 378124585 },
      scatter = { shortest_ns = 1743686, longest_ns = 2323878 },
      softmax = { shortest_ns = 769066, longest_ns = 34082606 },
      view = { shortest_ns = 96316, longest_ns = 2784135 },
    },
    params = {
      "average_pool_instructions", "bandwidth_share", "batch_norm_half_instructions", "batch_norm_instructions",
      "batch_norm_mixed_instructions", "bias_store", "block_cycles", "block_sum_instructions", "clock_share",
      "code_fetch_ns", "concat_instructions", "concat_loads", "concat_view_instructions", "conversion_elements",
      "crowding_exponent", "dependent_cycles", "depthwise_half_instructions", "depthwise_instructions",
      "depthwise_large", "depthwise_loads", "depthwise_stride_exponent", "depthwise_thread_instructions",
      "depthwise_tiled_instructions", "direct_feed_bytes", "direct_half_share", "direct_share", "direct_stall_ns",
      "direct_start_cycles", "direct_step_cycles", "direct_store_bytes", "efficient_alone",
      "efficient_half_score_cycles", "efficient_mask", "efficient_tile_cycles", "flash2_score_cycles", "flash2_share",
      "flash2_tile_cycles", "flash_stall_ns", "gather_instructions", "gemv_elements", "gemv_start_cycles",
      "grouped_feed", "implicit_feed_bytes", "implicit_start_cycles", "implicit_store_bytes", "index_instructions",
      "interpolate_instructions", "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes", "large_filter_feed",
      "launch_ns", "layer_norm_instructions", "layer_norm_sum_loads", "layer_norm_thread_instructions", "line_cycles",
      "load_cycles", "load_miss_ns", "matrix_feed_bytes", "matrix_share", "matrix_stall_ns", "matrix_start_cycles",
      "matrix_step_cycles", "matrix_store_bytes", "matrix_tile_cycles", "max_pool_instructions", "max_tap_instructions",
      "miss_ns", "moments_instructions", "narrow_load_exponent", "narrow_store_exponent", "nearest_instructions",
      "operand_instructions", "operation_instructions", "overlap_exponent", "packed_feed", "pad_filters_cycles",
      "pad_input_cycles", "pointwise_share", "pool_row_loads", "product_bandwidth_share", "read_alignment_exponent",
      "record_launch_ns", "reduce_instructions", "reduce_thread_instructions", "reflect_instructions", "sector_cycles",
      "setup_cycles", "small_kernel_cycles", "softmax_across_combine_loads", "softmax_across_instructions",
      "softmax_instructions", "softmax_long_instructions", "softmax_slot_instructions", "softmax_thread_instructions",
      "streamed_stall_ns", "sustained_share", "tile_counter_cycles", "tuned_speed", "unaligned_feed_bytes",
      "unaligned_start_cycles", "unaligned_step_cycles", "unaligned_store_bytes", "vector_feed_bytes", "vector_share",
      "vector_stall_ns", "vector_start_cycles", "vector_step_cycles", "vector_store_bytes", "vector_transposed_feed",
      "vectorized_chains", "write_alignment_exponent",
    },
  },
  params = {
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.9347,
    -- batch normalisation: a 16-bit element with float32 statistics
    batch_norm_mixed_instructions = 13.88, -- not determined by the data
    -- how many times as long results take to store with a bias
    bias_store = 1,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 0.917,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 5.099, -- not determined by the data
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 12.39,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 36.87,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 19.24, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 2.344,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 13.98, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.5,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 0.7503,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 1.139,
    -- how much faster autotuning makes a 16-bit convolution of an image's few channels
    tuned_speed = 3.795, -- not determined by the data
  },
  sets = {
    compiled = {
      calibrated = "100 model runs from timm's benchmarks",
      evidence = {
        rules = "compiled",
        start_error = 0.208,
        model_error = 0.214,
        families = {
          attention = {
            shortest_ns = 154927, longest_ns = 12601696,
            mac_dtypes = { "float16" },
          },
          convolution = {
            shortest_ns = 23984, longest_ns = 20508192,
            mac_dtypes = { "float16", "float32" },
          },
          copy = { shortest_ns = 15378, longest_ns = 7235291 },
          elementwise = { shortest_ns = 33839, longest_ns = 7904022 },
          gather = { shortest_ns = 589155, longest_ns = 1286658 },
          normalization = { shortest_ns = 17937, longest_ns = 7660103 },
          pool = { shortest_ns = 106477, longest_ns = 4755109 },
          product = {
            shortest_ns = 36945, longest_ns = 23312565,
            mac_dtypes = { "float16", "float32" },
          },
          reduction = { shortest_ns = 47115, longest_ns = 3822904 },
          resize = { shortest_ns = 609426, longest_ns = 609426 },
          scan = { shortest_ns = 97549, longest_ns = 97549 },
          scatter = { shortest_ns = 1743686, longest_ns = 2323878 },
          softmax = { shortest_ns = 190334, longest_ns = 22577997 },
          view = { shortest_ns = 96316, longest_ns = 2784135 },
        },
        params = {
          "average_pool_instructions", "bandwidth_share", "batch_norm_half_instructions", "batch_norm_instructions",
          "batch_norm_mixed_instructions", "bias_store", "block_cycles", "block_sum_instructions", "clock_share",
          "code_fetch_ns", "concat_instructions", "concat_loads", "concat_view_instructions", "conversion_elements",
          "crowding_exponent", "decode_start_cycles", "decode_step_cycles", "dependent_cycles",
          "depthwise_half_instructions", "depthwise_instructions", "depthwise_large", "depthwise_loads",
          "depthwise_stride_exponent", "depthwise_thread_instructions", "direct_feed_bytes", "direct_half_share",
          "direct_share", "direct_stall_ns", "direct_start_cycles", "direct_step_cycles", "direct_store_bytes",
          "efficient_alone", "efficient_half_score_cycles", "efficient_mask", "efficient_tile_cycles",
          "flash2_score_cycles", "flash2_share", "flash2_tile_cycles", "flash_stall_ns", "gather_instructions",
          "gemv_elements", "gemv_start_cycles", "grouped_feed", "implicit_feed_bytes", "implicit_start_cycles",
          "implicit_store_bytes", "index_instructions", "interpolate_instructions", "l2_reach", "l2_read_bytes",
          "l2_sure_share", "l2_write_bytes", "large_filter_feed", "launch_ns", "layer_norm_instructions",
          "layer_norm_sum_loads", "layer_norm_thread_instructions", "line_cycles", "load_cycles", "load_miss_ns",
          "matrix_feed_bytes", "matrix_share", "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles",
          "matrix_store_bytes", "matrix_tile_cycles", "max_pool_instructions", "max_tap_instructions", "miss_ns",
          "moments_instructions", "narrow_load_exponent", "narrow_store_exponent", "nearest_instructions",
          "operand_instructions", "operation_instructions", "overlap_exponent", "packed_feed", "pad_filters_cycles",
          "pad_input_cycles", "pointwise_share", "pool_row_loads", "product_bandwidth_share", "read_alignment_exponent",
          "record_launch_ns", "reduce_instructions", "reduce_thread_instructions", "reflect_instructions",
          "sector_cycles", "setup_cycles", "small_kernel_cycles", "softmax_across_combine_loads",
          "softmax_across_instructions", "softmax_instructions", "softmax_long_instructions",
          "softmax_slot_instructions", "softmax_thread_instructions", "streamed_stall_ns", "sustained_share",
          "tile_counter_cycles", "triton_bandwidth_share", "tuned_speed", "unaligned_feed_bytes",
          "unaligned_start_cycles", "unaligned_step_cycles", "unaligned_store_bytes", "vector_feed_bytes",
          "vector_share", "vector_stall_ns", "vector_start_cycles", "vector_step_cycles", "vector_store_bytes",
          "vectorized_chains", "write_alignment_exponent",
        },
      },
      params = {
        -- channels-last depthwise: a 16-bit tap
        depthwise_half_instructions = 9.971,
        -- generated kernels: share of an eager loop's bandwidth
        triton_bandwidth_share = 1.039,
      },
    },
  },
}
