-- Written by `opcost fit`, for several rule sets.
return {
  extends = "rtx-pro-6000-maxq-spec",
  calibrated = "100 model runs from timm's benchmarks",
  evidence = {
    rules = "gpu",
    start_error = 0.162,
    model_error = 0.121,
    families = {
      attention = {
        shortest_ns = 317549, longest_ns = 18142529,
        mac_dtypes = { "float16" },
      },
      convolution = {
        shortest_ns = 95372, longest_ns = 91856236,
        mac_dtypes = { "float16", "float32" },
      },
      copy = { shortest_ns = 169555, longest_ns = 18423756 },
      elementwise = { shortest_ns = 47027, longest_ns = 35114400 },
      gather = { shortest_ns = 1853122, longest_ns = 6145705 },
      normalization = { shortest_ns = 45572, longest_ns = 40625732 },
      pool = { shortest_ns = 359587, longest_ns = 27774952 },
      product = {
        shortest_ns = 125996, longest_ns = 68193535,
        mac_dtypes = { "float16", "float32" },
      },
      reduction = { shortest_ns = 227261, longest_ns = 8071212 },
      resize = { shortest_ns = 355357, longest_ns = 899748969 },
      scatter = { shortest_ns = 3811576, longest_ns = 5080992 },
      softmax = { shortest_ns = 1575369, longest_ns = 94408162 },
      view = { shortest_ns = 243066, longest_ns = 7235891 },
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
    bandwidth_share = 0.9255,
    -- batch normalisation: a 16-bit element with float32 statistics
    batch_norm_mixed_instructions = 14.16, -- not determined by the data
    -- how many times as long results take to store with a bias
    bias_store = 1,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 0.6518,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 4.568, -- not determined by the data
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 6.018,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 29.79,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 17, -- not determined by the data
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 2.317,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 14.97, -- not determined by the data
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.5,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 0.6912,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.8479,
    -- how much faster autotuning makes a 16-bit convolution of an image's few channels
    tuned_speed = 3.363,
  },
  sets = {
    compiled = {
      calibrated = "100 model runs from timm's benchmarks",
      evidence = {
        rules = "compiled",
        start_error = 0.152,
        model_error = 0.183,
        families = {
          attention = {
            shortest_ns = 317549, longest_ns = 10727882,
            mac_dtypes = { "float16" },
          },
          convolution = {
            shortest_ns = 47108, longest_ns = 39767786,
            mac_dtypes = { "float16", "float32" },
          },
          copy = { shortest_ns = 47002, longest_ns = 13024153 },
          elementwise = { shortest_ns = 51460, longest_ns = 17603188 },
          gather = { shortest_ns = 1302677, longest_ns = 2849590 },
          normalization = { shortest_ns = 37546, longest_ns = 16937477 },
          pool = { shortest_ns = 196801, longest_ns = 10469263 },
          product = {
            shortest_ns = 82896, longest_ns = 68193535,
            mac_dtypes = { "float16", "float32" },
          },
          reduction = { shortest_ns = 132741, longest_ns = 8409757 },
          resize = { shortest_ns = 1368757, longest_ns = 1368757 },
          scan = { shortest_ns = 260163, longest_ns = 260163 },
          scatter = { shortest_ns = 3811576, longest_ns = 5080992 },
          softmax = { shortest_ns = 426240, longest_ns = 66407205 },
          view = { shortest_ns = 243066, longest_ns = 7235891 },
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
        depthwise_half_instructions = 4.699,
        -- generated kernels: share of an eager loop's bandwidth
        triton_bandwidth_share = 0.9517,
      },
    },
  },
}
