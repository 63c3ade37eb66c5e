-- Written by `opcost fit`, for several rule sets.
return {
  extends = "h100-sxm",
  calibrated = "7,126 op times and 133 model runs from opcost's own measurements; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    start_error = 0.24,
    model_error = 0.111,
    families = {
      attention = {
        error = 0.201, shortest_ns = 3113, longest_ns = 3230396,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      collective = { error = 0.194, shortest_ns = 6000, longest_ns = 2376675 },
      convolution = {
        error = 0.505, shortest_ns = 1766, longest_ns = 5111544,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      copy = { error = 0.236, shortest_ns = 1198, longest_ns = 1270793 },
      elementwise = { error = 0.184, shortest_ns = 1156, longest_ns = 1491028 },
      gather = { error = 0.166, shortest_ns = 1423, longest_ns = 1728661 },
      normalization = { error = 0.191, shortest_ns = 1497, longest_ns = 15944158 },
      pool = { error = 0.156, shortest_ns = 2243, longest_ns = 1946994 },
      product = {
        error = 0.245, shortest_ns = 2088, longest_ns = 21235705,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      reduction = { error = 0.21, shortest_ns = 1821, longest_ns = 612458 },
      resize = { error = 0.316, shortest_ns = 2319, longest_ns = 50181069 },
      softmax = { error = 0.25, shortest_ns = 1612, longest_ns = 2207244 },
      view = { shortest_ns = 1603, longest_ns = 96714 },
    },
    params = {
      "all_reduce_scaling", "all_to_all_scaling", "average_pool_instructions", "bandwidth_share",
      "batch_norm_half_instructions", "batch_norm_instructions", "bias_store", "block_cycles", "block_sum_instructions",
      "bulk_start_ns", "clock_share", "code_fetch_ns", "collective_start_ns", "concat_instructions", "concat_loads",
      "concat_view_instructions", "conversion_elements", "crowding_exponent", "decode_start_cycles",
      "decode_step_cycles", "dependent_cycles", "depthwise_half_instructions", "depthwise_instructions",
      "depthwise_large", "depthwise_last_instructions", "depthwise_loads", "depthwise_stride_exponent",
      "depthwise_thread_instructions", "depthwise_tiled_instructions", "direct_feed_bytes", "direct_half_share",
      "direct_share", "direct_stall_ns", "direct_start_cycles", "direct_step_cycles", "direct_store_bytes",
      "efficient_alone", "efficient_mask", "efficient_score_cycles", "efficient_share", "efficient_spill",
      "efficient_tile_cycles", "flash_head_cycles", "flash_mask", "flash_ragged_mask", "flash_stall_ns",
      "flash_start_cycles", "flash_step_cycles", "flash_tile_cycles", "gather_instructions", "gemv_elements",
      "gemv_start_cycles", "grouped_feed", "implicit_feed_bytes", "implicit_start_cycles", "implicit_store_bytes",
      "implicit_tf32_share", "index_instructions", "interpolate_instructions", "l2_reach", "l2_read_bytes",
      "l2_sure_share", "l2_write_bytes", "large_filter_feed", "launch_ns", "layer_norm_instructions",
      "layer_norm_sum_loads", "layer_norm_thread_instructions", "line_cycles", "link_latency_share", "link_scaling",
      "link_share", "load_cycles", "load_miss_ns", "low_latency_share", "matrix_feed_bytes", "matrix_share",
      "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles", "matrix_store_bytes", "matrix_tile_cycles",
      "max_pool_instructions", "max_tap_instructions", "miss_ns", "moments_instructions", "narrow_load_exponent",
      "narrow_store_exponent", "nearest_instructions", "operand_instructions", "operation_instructions",
      "overlap_exponent", "packed_feed", "pad_filters_cycles", "pad_input_cycles", "planar_output_share",
      "pointwise_share", "pool_row_loads", "product_bandwidth_share", "read_alignment_exponent", "record_launch_ns",
      "reduce_combine_loads", "reduce_index_instructions", "reduce_instructions", "reduce_thread_instructions",
      "reflect_instructions", "sector_cycles", "select_loads", "setup_cycles", "skinny_depth_cycles", "skinny_elements",
      "skinny_start_cycles", "small_kernel_cycles", "softmax_across_combine_loads", "softmax_across_instructions",
      "softmax_half_loads", "softmax_instructions", "softmax_long_instructions", "softmax_slot_instructions",
      "softmax_thread_instructions", "split_bytes", "split_cycles", "streamed_split_length", "streamed_stall_ns",
      "sustained_share", "tf32_share", "tf32_start_cycles", "tf32_step_cycles", "tf32_store_bytes", "tf32_tile_cycles",
      "tile_counter_cycles", "unaligned_feed_bytes", "unaligned_start_cycles", "unaligned_step_cycles",
      "unaligned_store_bytes", "unaligned_tf32_feed", "vector_feed_bytes", "vector_share", "vector_stall_ns",
      "vector_start_cycles", "vector_step_cycles", "vector_store_bytes", "vector_transposed_feed", "vectorized_chains",
      "write_alignment_exponent",
    },
  },
  params = {
    -- what they do to an all-reduce besides, where a switch adds the values
    all_reduce_scaling = 1.131,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.9619,
    -- average pool: a result
    average_pool_instructions = 346.4,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.9446,
    -- batch normalisation: a 16-bit element
    batch_norm_half_instructions = 38.33,
    -- batch normalisation: an element
    batch_norm_instructions = 34.9,
    -- how many times as long results take to store with a bias
    bias_store = 1.809,
    -- the least time between two blocks on one multiprocessor
    block_cycles = 149.3,
    -- a thread's part in a sum across its block
    block_sum_instructions = 253.1,
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 13140,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 0.9778,
    -- what a library's kernel adds in a model, where its code is not cached
    code_fetch_ns = 733, -- not determined by the data
    -- starting and ending a collective
    collective_start_ns = 5214,
    -- concatenation: one load and store
    concat_instructions = 55.18,
    -- concatenation: wide loads for one thread
    concat_loads = 1.158,
    -- concatenation: an element, where a part is a view
    concat_view_instructions = 174.2,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 2.631,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.3036,
    -- decoding: starting and ending the kernel
    decode_start_cycles = 3473,
    -- decoding: 128 keys, for each element of a head
    decode_step_cycles = 19.57,
    -- from one instruction of a thread to the next
    dependent_cycles = 4.682,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 6.504,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 14.75,
    -- depthwise: slow-down above 5x5, where loops are not unrolled
    depthwise_large = 1.256,
    -- channels-last depthwise: a tap
    depthwise_last_instructions = 5.802,
    -- PyTorch's depthwise kernel: loads waited for
    depthwise_loads = 3.869,
    -- channels-last depthwise: a tap slows by this power of the strides
    depthwise_stride_exponent = 0.429,
    -- PyTorch's depthwise kernel: a result
    depthwise_thread_instructions = 145.6,
    -- cuDNN's planar depthwise kernel: a tap
    depthwise_tiled_instructions = 11.55,
    -- direct convolutions: bytes that a multiprocessor loads in a cycle
    direct_feed_bytes = 9.095,
    -- a direct convolution's speed in 16 bits, against float32
    direct_half_share = 0.7237,
    -- direct convolutions: share of the peak within a step
    direct_share = 0.4771,
    -- direct convolutions: what main memory adds to a step
    direct_stall_ns = 92.93,
    -- direct convolutions: starting and ending the kernel
    direct_start_cycles = 3291,
    -- direct convolutions: the least time of a step along k
    direct_step_cycles = 575.7,
    -- direct convolutions: bytes that a multiprocessor stores in a cycle
    direct_store_bytes = 16.7,
    -- float32 attention: slow-down of a small tile alone on a multiprocessor
    efficient_alone = 1.579,
    -- float32 attention: slow-down of the softmax with a mask
    efficient_mask = 1.254,
    -- float32 attention: the softmax of one score
    efficient_score_cycles = 1.052,
    -- float32 attention: share of the TF32 peak
    efficient_share = 0.4336,
    -- float32 attention: slow-down for heads too large for the registers
    efficient_spill = 1.425,
    -- float32 attention: starting and ending a tile of queries
    efficient_tile_cycles = 2848,
    -- flash attention: what each element of a head adds to a tile
    flash_head_cycles = 14.33,
    -- flash attention: slow-down of the softmax with a mask
    flash_mask = 2.958,
    -- flash attention: slow-down of the softmax with an unaligned mask
    flash_ragged_mask = 5.379,
    -- flash attention and decoding: what main memory adds
    flash_stall_ns = 451.8,
    -- flash attention: starting and ending the kernel
    flash_start_cycles = 6075,
    -- flash attention: the softmax of 128 by 128 scores
    flash_step_cycles = 1212,
    -- flash attention: starting and ending a tile of queries
    flash_tile_cycles = 1039,
    -- gather and scatter: one load and store
    gather_instructions = 75.32,
    -- matrix by vector: elements for a multiprocessor in a cycle
    gemv_elements = 5.887,
    -- matrix by vector: starting and ending the kernel
    gemv_start_cycles = 2059,
    -- how fast grouped channels load
    grouped_feed = 0.848,
    -- convolutions: bytes that a multiprocessor loads in a cycle
    implicit_feed_bytes = 49.91,
    -- convolutions: starting and ending the kernel
    implicit_start_cycles = 7002,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 12.13,
    -- a convolution's speed in TF32, against the share in 16 bits
    implicit_tf32_share = 1.011,
    -- strided loop: finding an element's place
    index_instructions = 45.56,
    -- resize: each input that a result is interpolated from
    interpolate_instructions = 6.8,
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.011,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 21.11,
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.3562,
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 14.61,
    -- how fast channels load for filters above 3x3, which get older kernels
    large_filter_feed = 0.7545,
    -- starting a kernel
    launch_ns = 1021,
    -- layer normalisation: four elements
    layer_norm_instructions = 141.7,
    -- layer normalisation: its barriers
    layer_norm_sum_loads = 6.339,
    -- layer normalisation: a thread
    layer_norm_thread_instructions = 106.4,
    -- transposing loop: an element that has a cache line to itself
    line_cycles = 0.98,
    -- a ring's step, in a link's latencies
    link_latency_share = 1.666,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 1.116,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.6024,
    -- a load from L2
    load_cycles = 175.1,
    -- what main memory adds to a load
    load_miss_ns = 229.1,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.2592,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 64.15,
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.9591,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 19.89,
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 1879,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 163.2,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 29.35,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 565.8,
    -- maximum pool: a result
    max_pool_instructions = 179.1,
    -- maximum pool: an element of a window
    max_tap_instructions = 33.84,
    -- what a cold first load adds to a kernel
    miss_ns = 333.4,
    -- running mean and variance: an element
    moments_instructions = 43.59,
    -- unaligned products: loads slow by this power of the alignment
    narrow_load_exponent = 0.4953,
    -- unaligned products: stores slow by this power of the alignment
    narrow_store_exponent = 0.1851,
    -- resize: a result from its nearest input
    nearest_instructions = 81.54,
    -- strided loop: finding it in each operand
    operand_instructions = 8.407,
    -- elementwise: each operation that the roofline counts
    operation_instructions = 1.385,
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 3.016,
    -- how fast channels load where several taps share a step
    packed_feed = 0.2179,
    -- padding the number of filters, with a cold launch
    pad_filters_cycles = 17980,
    -- padding an input's channels, with a cold launch
    pad_input_cycles = 4994,
    -- a TF32 convolution's speed where it writes planar results itself
    planar_output_share = 0.738,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 1.125,
    -- pool: loads waited for, for each row of a window
    pool_row_loads = 1.731,
    -- share of a loop's bandwidth that tiles reach
    product_bandwidth_share = 0.967,
    -- loads slow down by this power of their rows' alignment
    read_alignment_exponent = 0.1995,
    -- what timing an op by itself adds to each of its kernels
    record_launch_ns = 16.86,
    -- reduction: combining the results of several blocks
    reduce_combine_loads = 41.31,
    -- reduction: finding a value where they lie in several runs
    reduce_index_instructions = 35.31,
    -- reduction: a value
    reduce_instructions = 5.353,
    -- reduction: a thread
    reduce_thread_instructions = 221.6,
    -- padding: an element, with a reflected or repeated border
    reflect_instructions = 173.2,
    -- transposing loop: an element that has a sector of L2 to itself
    sector_cycles = 1.718,
    -- strided loop: loads waited for with three operands
    select_loads = 2.162,
    -- fetching a kernel's sizes and strides
    setup_cycles = 211.2,
    -- up to 16 float32 rows: a step along k
    skinny_depth_cycles = 6.146,
    -- up to 16 float32 rows: elements for a multiprocessor in a cycle
    skinny_elements = 2.151,
    -- up to 16 float32 rows: starting and ending the kernel
    skinny_start_cycles = 3574,
    -- a kernel on a few values, less its launch
    small_kernel_cycles = 1758,
    -- softmax along an outer axis: combining threads that share a row
    softmax_across_combine_loads = 224.8,
    -- softmax along an outer axis: an element
    softmax_across_instructions = 84.03,
    -- softmax of short rows: loads waited for, for each 16-bit element
    softmax_half_loads = 0.2138,
    -- softmax of short rows: a true element
    softmax_instructions = 39.04,
    -- softmax of long rows: an element
    softmax_long_instructions = 43.6,
    -- softmax of short rows: an element, padding included
    softmax_slot_instructions = 7.397,
    -- softmax of short rows: a thread
    softmax_thread_instructions = 75.1,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 11.62,
    -- the second kernel of a product that is split along k
    split_cycles = 5565,
    -- gemv and skinny products: the k past which they are split
    streamed_split_length = 3934,
    -- gemv and skinny products: what main memory adds
    streamed_stall_ns = 397.1,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.9782,
    -- TF32 products: share of the peak within a step
    tf32_share = 0.768,
    -- TF32 products: starting and ending the kernel
    tf32_start_cycles = 2872,
    -- TF32 products: the least time of a step along k
    tf32_step_cycles = 378.1,
    -- TF32 products: bytes that a multiprocessor stores in a cycle
    tf32_store_bytes = 41.06,
    -- TF32 products: the least time of a tile
    tf32_tile_cycles = 952.5,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 2218,
    -- unaligned products: bytes that a multiprocessor loads in a cycle
    unaligned_feed_bytes = 16.11,
    -- unaligned products: starting and ending the kernel
    unaligned_start_cycles = 2672,
    -- unaligned products: the least time of a step along k
    unaligned_step_cycles = 323.2,
    -- unaligned products: bytes that a multiprocessor stores in a cycle
    unaligned_store_bytes = 14.37,
    -- unaligned products: how much faster TF32 operands load
    unaligned_tf32_feed = 1.466,
    -- float32 products: bytes that a multiprocessor loads in a cycle
    vector_feed_bytes = 11.01,
    -- float32 products: share of the peak within a step
    vector_share = 0.8568,
    -- float32 products: what main memory adds to a step
    vector_stall_ns = 64.37,
    -- float32 products: starting and ending the kernel
    vector_start_cycles = 2414,
    -- float32 products: the least time of a step along k
    vector_step_cycles = 296.9,
    -- float32 products: bytes that a multiprocessor stores in a cycle
    vector_store_bytes = 12.32,
    -- how fast float32 operands load when they must be transposed
    vector_transposed_feed = 0.8204,
    -- elementwise: independent chains of instructions in a thread
    vectorized_chains = 1.474,
    -- stores slow down by this power of their rows' alignment
    write_alignment_exponent = 0.3611,
  },
  sets = {
    vllm = {
      calibrated = "2,252 op times from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.184,
        families = {
          attention = {
            error = 0.187, shortest_ns = 10955, longest_ns = 52507635,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.435, shortest_ns = 4582, longest_ns = 4730298 },
          product = {
            error = 0.166, shortest_ns = 2810, longest_ns = 76678261,
            mac_dtypes = { "bfloat16", "float8e4m3fn" },
          },
        },
        params = {
          "all_reduce_scaling", "append_loads", "bandwidth_share", "block_cycles", "bulk_start_ns",
          "collective_start_ns", "crowding_exponent", "decode_start_cycles", "decode_step_cycles", "dependent_cycles",
          "flash_head_cycles", "flash_stall_ns", "flash_start_cycles", "flash_step_cycles", "flash_tile_cycles",
          "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes", "launch_ns", "link_latency_share",
          "link_scaling", "link_share", "load_cycles", "load_miss_ns", "low_latency_share", "matrix_feed_bytes",
          "matrix_share", "matrix_stall_ns", "matrix_start_cycles", "matrix_step_cycles", "matrix_store_bytes",
          "matrix_tile_cycles", "miss_ns", "overlap_exponent", "paged_combine_cycles", "paged_decode_cycles",
          "paged_fill", "paged_key_cycles", "paged_part_cycles", "paged_prefill_cycles", "paged_query_cycles",
          "paged_score_cycles", "paged_share", "paged_tail", "peer_barrier_ns", "peer_share", "product_bandwidth_share",
          "quantize_element_cycles", "quantize_row_cycles", "read_alignment_exponent", "record_attention_ns",
          "record_launch_ns", "scaled_feed_bytes", "scaled_share", "scaled_stall_ns", "scaled_start_cycles",
          "scaled_step_cycles", "scaled_store_bytes", "setup_cycles", "split_bytes", "split_cycles",
          "tile_counter_cycles", "write_alignment_exponent",
        },
      },
      params = {
        -- appending to the cache: a block's time, in loads
        append_loads = 25.14,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 0.8992,
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.341, -- not determined by the data
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 0.8669,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 22.88,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.3686,
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 13.04,
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 86.01,
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.9797,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 13.24,
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 2463,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 161.3,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 20.59,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 165, -- not determined by the data
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 3.861,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 593.5, -- not determined by the data
        -- decoding: starting and ending a tile
        paged_decode_cycles = 4286,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.463,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.2189,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 0.6235,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 6854,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.2231,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.05156,
        -- prefill: share of the peak within a step
        paged_share = 1, -- at its bound
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 0.5185,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 4580,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.7115,
        -- quantising a product's input: an element
        quantize_element_cycles = 0.3704,
        -- quantising a product's input: a row
        quantize_row_cycles = 1520,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 2799,
        -- 8-bit products: bytes that a multiprocessor loads in a cycle
        scaled_feed_bytes = 175.4, -- not determined by the data
        -- 8-bit products: share of the peak within a step
        scaled_share = 0.8145,
        -- 8-bit products: what main memory adds to a step
        scaled_stall_ns = 31.87,
        -- 8-bit products: starting and ending the kernel
        scaled_start_cycles = 3212,
        -- 8-bit products: the least time of a step along k
        scaled_step_cycles = 100.6,
        -- 8-bit products: bytes that a multiprocessor stores in a cycle
        scaled_store_bytes = 15.13,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 20.25, -- not determined by the data
        -- the second kernel of a product that is split along k
        split_cycles = 5500,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 1112, -- not determined by the data
      },
    },
  },
}
