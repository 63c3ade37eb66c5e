-- Written by `opcost fit`, for several rule sets.
return {
  extends = "rtx5090-spec",
  calibrated = "100 model runs from timm's benchmarks",
  evidence = {
    rules = "gpu",
    start_error = 0.19,
    model_error = 0.137,
    families = {
      attention = {
        shortest_ns = 165593, longest_ns = 12405736,
        mac_dtypes = { "float16" },
      },
      convolution = {
        shortest_ns = 43282, longest_ns = 45672820,
        mac_dtypes = { "float16", "float32" },
      },
      copy = { shortest_ns = 88766, longest_ns = 7403874 },
      elementwise = { shortest_ns = 21244, longest_ns = 11660024 },
      gather = { shortest_ns = 812397, longest_ns = 2691802 },
      normalization = { shortest_ns = 17381, longest_ns = 17483601 },
      pool = { shortest_ns = 161891, longest_ns = 10841894 },
      product = {
        shortest_ns = 44416, longest_ns = 31030184,
        mac_dtypes = { "float16", "float32" },
      },
      reduction = { shortest_ns = 83367, longest_ns = 3958926 },
      resize = { shortest_ns = 149769, longest_ns = 375824233 },
      scatter = { shortest_ns = 1743029, longest_ns = 2323007 },
      softmax = { shortest_ns = 772841, longest_ns = 34206543 },
      view = { shortest_ns = 97293, longest_ns = 2748438 },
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
    bandwidth_share = 0.9293,
    -- batch normalisation: a 16-bit element with float32 statistics
    batch_norm_mixed_instructions = 13.64, -- not determined by the data
    -- how many times as long results take to store with a bias
    bias_store = 1,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 0.9315,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 5.203, -- not determined by the data
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 12.47,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 37.07,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 19.77, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 2.244,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 13.82, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.5,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 0.7476,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 1.127,
    -- how much faster autotuning makes a 16-bit convolution of an image's few channels
    tuned_speed = 3.919, -- not determined by the data
  },
  sets = {
    compiled = {
      calibrated = "100 model runs from timm's benchmarks",
      evidence = {
        rules = "compiled",
        start_error = 0.203,
        model_error = 0.214,
        families = {
          attention = {
            shortest_ns = 152625, longest_ns = 12405736,
            mac_dtypes = { "float16" },
          },
          convolution = {
            shortest_ns = 23299, longest_ns = 20467286,
            mac_dtypes = { "float16", "float32" },
          },
          copy = { shortest_ns = 15302, longest_ns = 7274803 },
          elementwise = { shortest_ns = 36512, longest_ns = 7948896 },
          gather = { shortest_ns = 592693, longest_ns = 1294181 },
          normalization = { shortest_ns = 17882, longest_ns = 7708206 },
          pool = { shortest_ns = 108428, longest_ns = 4786741 },
          product = {
            shortest_ns = 38187, longest_ns = 23273793,
            mac_dtypes = { "float16", "float32" },
          },
          reduction = { shortest_ns = 51038, longest_ns = 3847861 },
          resize = { shortest_ns = 612364, longest_ns = 612364 },
          scan = { shortest_ns = 96046, longest_ns = 96046 },
          scatter = { shortest_ns = 1743029, longest_ns = 2323007 },
          softmax = { shortest_ns = 191231, longest_ns = 22725126 },
          view = { shortest_ns = 97293, longest_ns = 2748438 },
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
        depthwise_half_instructions = 9.822,
        -- generated kernels: share of an eager loop's bandwidth
        triton_bandwidth_share = 1.038,
      },
    },
  },
}
