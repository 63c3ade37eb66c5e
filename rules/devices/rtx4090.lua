-- Written by `opcost fit`, for several rule sets.
return {
  extends = "rtx4090-spec",
  calibrated = "160 model runs from timm's benchmarks",
  evidence = {
    rules = "gpu",
    start_error = 0.126,
    model_error = 0.107,
    families = {
      attention = {
        shortest_ns = 82426, longest_ns = 12362305,
        mac_dtypes = { "float16" },
      },
      convolution = {
        shortest_ns = 46753, longest_ns = 67075584,
        mac_dtypes = { "float16", "float32" },
      },
      copy = { shortest_ns = 19148, longest_ns = 12605378 },
      elementwise = { shortest_ns = 10095, longest_ns = 14923819 },
      gather = { shortest_ns = 1158265, longest_ns = 3840420 },
      normalization = { shortest_ns = 27008, longest_ns = 19581592 },
      pool = { shortest_ns = 125721, longest_ns = 15911272 },
      product = {
        shortest_ns = 28322, longest_ns = 22584315,
        mac_dtypes = { "float16", "float32" },
      },
      reduction = { shortest_ns = 52667, longest_ns = 6669938 },
      resize = { shortest_ns = 118049, longest_ns = 339498322 },
      scatter = { shortest_ns = 2654135, longest_ns = 3537924 },
      softmax = { shortest_ns = 158131, longest_ns = 42119991 },
      view = { shortest_ns = 172220, longest_ns = 3664473 },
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
      "record_launch_ns", "reduce_combine_loads", "reduce_instructions", "reduce_thread_instructions",
      "reflect_instructions", "sector_cycles", "setup_cycles", "small_kernel_cycles", "softmax_across_combine_loads",
      "softmax_across_instructions", "softmax_instructions", "softmax_long_instructions", "softmax_slot_instructions",
      "softmax_thread_instructions", "streamed_stall_ns", "sustained_share", "tile_counter_cycles", "tuned_speed",
      "unaligned_feed_bytes", "unaligned_start_cycles", "unaligned_step_cycles", "unaligned_store_bytes",
      "vector_feed_bytes", "vector_share", "vector_stall_ns", "vector_start_cycles", "vector_step_cycles",
      "vector_store_bytes", "vector_transposed_feed", "vectorized_chains", "write_alignment_exponent",
    },
  },
  params = {
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.9657,
    -- batch normalisation: a 16-bit element with float32 statistics
    batch_norm_mixed_instructions = 14.39, -- not determined by the data
    -- how many times as long results take to store with a bias
    bias_store = 1,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 1.186,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 5.281, -- not determined by the data
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 9.502,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 29.91,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 20.34, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.23,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 16.76, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.5,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 0.9885,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.9228,
    -- how much faster autotuning makes a 16-bit convolution of an image's few channels
    tuned_speed = 3.841, -- not determined by the data
  },
  sets = {
    compiled = {
      calibrated = "100 model runs from timm's benchmarks",
      evidence = {
        rules = "compiled",
        start_error = 0.105,
        model_error = 0.116,
        families = {
          attention = {
            shortest_ns = 166695, longest_ns = 12362305,
            mac_dtypes = { "float16" },
          },
          convolution = {
            shortest_ns = 31218, longest_ns = 28932893,
            mac_dtypes = { "float16", "float32" },
          },
          copy = { shortest_ns = 84137, longest_ns = 12746036 },
          elementwise = { shortest_ns = 49563, longest_ns = 13971404 },
          gather = { shortest_ns = 682382, longest_ns = 2274683 },
          normalization = { shortest_ns = 55342, longest_ns = 13658130 },
          pool = { shortest_ns = 175109, longest_ns = 8523555 },
          product = {
            shortest_ns = 57721, longest_ns = 25344681,
            mac_dtypes = { "float16", "float32" },
          },
          reduction = { shortest_ns = 106209, longest_ns = 6831142 },
          resize = { shortest_ns = 1062849, longest_ns = 1062849 },
          scatter = { shortest_ns = 2654135, longest_ns = 3537924 },
          softmax = { shortest_ns = 68920, longest_ns = 20890298 },
          view = { shortest_ns = 172220, longest_ns = 3071320 },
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
        depthwise_half_instructions = 6.528,
        -- generated kernels: share of an eager loop's bandwidth
        triton_bandwidth_share = 0.9935,
      },
    },
  },
}
