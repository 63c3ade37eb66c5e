-- Written by `opcost fit`, from ops.jsonl.gz, models.jsonl.gz.
return {
  extends = "h100-sxm",
  calibrated = "7,126 op times and 133 model runs",
  evidence = {
    rules = "gpu",
    model_error = 0.119,
    families = {
      attention = {
        error = 0.196, shortest_ns = 3131, longest_ns = 3234301,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      convolution = {
        error = 0.487, shortest_ns = 1784, longest_ns = 5108116,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      copy = { error = 0.236, shortest_ns = 1192, longest_ns = 1273745 },
      elementwise = { error = 0.187, shortest_ns = 1152, longest_ns = 1486755 },
      gather = { error = 0.171, shortest_ns = 1424, longest_ns = 1739529 },
      normalization = { error = 0.193, shortest_ns = 1494, longest_ns = 16027832 },
      pool = { error = 0.156, shortest_ns = 2249, longest_ns = 1953587 },
      product = {
        error = 0.241, shortest_ns = 1928, longest_ns = 21165750,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      reduction = { error = 0.208, shortest_ns = 1792, longest_ns = 614941 },
      resize = { error = 0.306, shortest_ns = 2300, longest_ns = 50303146 },
      softmax = { error = 0.27, shortest_ns = 1611, longest_ns = 2204694 },
      view = { shortest_ns = 1600, longest_ns = 98243 },
    },
    params = {
      "autotune", "average_pool_instructions", "average_tap_instructions", "bandwidth_share",
      "batch_norm_half_instructions", "batch_norm_instructions", "bias_store", "block_cycles", "block_sum_instructions",
      "channels_last", "code_fetch_ns", "concat_instructions", "concat_loads", "concat_view_instructions",
      "conversion_elements", "crowding_exponent", "decode_start_cycles", "decode_step_cycles", "dependent_cycles",
      "depthwise_half_instructions", "depthwise_instructions", "depthwise_large", "depthwise_last_instructions",
      "depthwise_last_loads", "depthwise_loads", "depthwise_stride_exponent", "depthwise_thread_instructions",
      "depthwise_tiled_instructions", "depthwise_tiled_loads", "direct_feed_bytes", "direct_half_share", "direct_share",
      "direct_stall_ns", "direct_start_cycles", "direct_step_cycles", "direct_store_bytes", "direct_tile_cycles",
      "efficient_alone", "efficient_mask", "efficient_score_cycles", "efficient_share", "efficient_spill",
      "efficient_stall_ns", "efficient_tile_cycles", "far_load_cycles", "flash_head_cycles", "flash_mask",
      "flash_ragged_mask", "flash_stall_ns", "flash_start_cycles", "flash_step_cycles", "flash_tile_cycles",
      "gather_instructions", "gemv_depth_cycles", "gemv_elements", "gemv_start_cycles", "grouped_feed",
      "implicit_feed_bytes", "implicit_share", "implicit_stall_ns", "implicit_start_cycles", "implicit_step_cycles",
      "implicit_store_bytes", "implicit_tf32_share", "implicit_tile_cycles", "index_instructions",
      "interpolate_instructions", "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes", "large_filter_feed",
      "launch_ns", "layer_norm_instructions", "layer_norm_sum_loads", "layer_norm_thread_instructions", "line_cycles",
      "load_cycles", "load_miss_ns", "matrix_feed_bytes", "matrix_share", "matrix_stall_ns", "matrix_start_cycles",
      "matrix_step_cycles", "matrix_store_bytes", "matrix_tile_cycles", "max_pool_instructions", "max_tap_instructions",
      "miss_ns", "moments_instructions", "narrow_load_exponent", "narrow_store_exponent", "nearest_instructions",
      "operand_instructions", "operation_instructions", "overlap_exponent", "packed_feed", "pad_filters_cycles",
      "pad_input_cycles", "planar_output_share", "pool_row_loads", "product_bandwidth_share", "read_alignment_exponent",
      "record_launch_ns", "reduce_combine_loads", "reduce_index_instructions", "reduce_instructions",
      "reduce_thread_instructions", "reflect_instructions", "sector_cycles", "select_loads", "setup_cycles",
      "skinny_depth_cycles", "skinny_elements", "skinny_start_cycles", "small_kernel_cycles",
      "softmax_across_combine_loads", "softmax_across_instructions", "softmax_half_loads", "softmax_instructions",
      "softmax_long_instructions", "softmax_slot_instructions", "softmax_thread_instructions", "split_bytes",
      "split_cycles", "streamed_split_length", "streamed_stall_ns", "strided_masks", "sustained_share",
      "tf32_feed_bytes", "tf32_share", "tf32_stall_ns", "tf32_start_cycles", "tf32_step_cycles", "tf32_store_bytes",
      "tf32_tile_cycles", "tile_counter_cycles", "unaligned_feed_bytes", "unaligned_share", "unaligned_stall_ns",
      "unaligned_start_cycles", "unaligned_step_cycles", "unaligned_store_bytes", "unaligned_tf32_feed",
      "unaligned_tile_cycles", "vector_feed_bytes", "vector_share", "vector_stall_ns", "vector_start_cycles",
      "vector_step_cycles", "vector_store_bytes", "vector_tile_cycles", "vector_transposed_feed", "vectorized_chains",
      "write_alignment_exponent",
    },
  },
  params = {
    -- average pool: a result
    average_pool_instructions = 342.7,
    -- average pool: an element of a window
    average_tap_instructions = 3.289, -- not determined by the data
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.9459,
    -- batch normalisation: a 16-bit element
    batch_norm_half_instructions = 38.48,
    -- batch normalisation: an element
    batch_norm_instructions = 34.26,
    -- how many times as long results take to store with a bias
    bias_store = 1.889,
    -- the least time between two blocks on one multiprocessor
    block_cycles = 150.7,
    -- a thread's part in a sum across its block
    block_sum_instructions = 253.9,
    -- what a library's kernel adds in a model, where its code is not cached
    code_fetch_ns = 769.9, -- not determined by the data
    -- concatenation: one load and store
    concat_instructions = 55.39,
    -- concatenation: wide loads for one thread
    concat_loads = 1.272,
    -- concatenation: an element, where a part is a view
    concat_view_instructions = 178.7,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 2.639,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.2998,
    -- decoding: starting and ending the kernel
    decode_start_cycles = 3529,
    -- decoding: 128 keys, for each element of a head
    decode_step_cycles = 18.98,
    -- from one instruction of a thread to the next
    dependent_cycles = 4.298,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 6.278,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 14.93,
    -- depthwise: slow-down above 5x5, where loops are not unrolled
    depthwise_large = 1.253,
    -- channels-last depthwise: a tap
    depthwise_last_instructions = 6.979,
    -- channels-last depthwise: loads waited for, for each row of a window
    depthwise_last_loads = 0.2241, -- not determined by the data
    -- PyTorch's depthwise kernel: loads waited for
    depthwise_loads = 4.233,
    -- channels-last depthwise: a tap slows by this power of the strides
    depthwise_stride_exponent = 0.3199,
    -- PyTorch's depthwise kernel: a result
    depthwise_thread_instructions = 143.2,
    -- cuDNN's planar depthwise kernel: a tap
    depthwise_tiled_instructions = 11.54,
    -- cuDNN's planar depthwise kernel: loads waited for
    depthwise_tiled_loads = 2.374, -- not determined by the data
    -- direct convolutions: bytes that a multiprocessor loads in a cycle
    direct_feed_bytes = 11.29,
    -- a direct convolution's speed in 16 bits, against float32
    direct_half_share = 0.7204,
    -- direct convolutions: share of the peak within a step
    direct_share = 0.5066,
    -- direct convolutions: what main memory adds to a step
    direct_stall_ns = 75.08,
    -- direct convolutions: starting and ending the kernel
    direct_start_cycles = 3109,
    -- direct convolutions: the least time of a step along k
    direct_step_cycles = 569.3,
    -- direct convolutions: bytes that a multiprocessor stores in a cycle
    direct_store_bytes = 15.75,
    -- direct convolutions: the least time of a tile
    direct_tile_cycles = 48.23, -- not determined by the data
    -- float32 attention: slow-down of a small tile alone on a multiprocessor
    efficient_alone = 1.575,
    -- float32 attention: slow-down of the softmax with a mask
    efficient_mask = 1.249,
    -- float32 attention: the softmax of one score
    efficient_score_cycles = 1.054,
    -- float32 attention: share of the TF32 peak
    efficient_share = 0.4352,
    -- float32 attention: slow-down for heads too large for the registers
    efficient_spill = 1.427,
    -- float32 attention: what main memory adds to a step
    efficient_stall_ns = 533.3, -- not determined by the data
    -- float32 attention: starting and ending a tile of queries
    efficient_tile_cycles = 2840,
    -- what a load adds in a model, where other multiprocessors wrote the data
    far_load_cycles = 31.59, -- not determined by the data
    -- flash attention: what each element of a head adds to a tile
    flash_head_cycles = 14.94,
    -- flash attention: slow-down of the softmax with a mask
    flash_mask = 2.959,
    -- flash attention: slow-down of the softmax with an unaligned mask
    flash_ragged_mask = 5.365,
    -- flash attention and decoding: what main memory adds
    flash_stall_ns = 382.5,
    -- flash attention: starting and ending the kernel
    flash_start_cycles = 6124,
    -- flash attention: the softmax of 128 by 128 scores
    flash_step_cycles = 1215,
    -- flash attention: starting and ending a tile of queries
    flash_tile_cycles = 969.7,
    -- gather and scatter: one load and store
    gather_instructions = 73.5,
    -- matrix by vector: a step along k
    gemv_depth_cycles = 0.7044, -- not determined by the data
    -- matrix by vector: elements for a multiprocessor in a cycle
    gemv_elements = 5.93,
    -- matrix by vector: starting and ending the kernel
    gemv_start_cycles = 1804,
    -- how fast grouped channels load
    grouped_feed = 0.851,
    -- convolutions: bytes that a multiprocessor loads in a cycle
    implicit_feed_bytes = 50.93,
    -- convolutions: share of the peak within a step
    implicit_share = 1.25, -- at its bound
    -- convolutions: what main memory adds to a step
    implicit_stall_ns = 1.032, -- not determined by the data
    -- convolutions: starting and ending the kernel
    implicit_start_cycles = 6890,
    -- convolutions: the least time of a step along k
    implicit_step_cycles = 43.44, -- not determined by the data
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 12.18,
    -- a convolution's speed in TF32, against the share in 16 bits
    implicit_tf32_share = 0.9392,
    -- convolutions: the least time of a tile
    implicit_tile_cycles = 45.82, -- not determined by the data
    -- strided loop: finding an element's place
    index_instructions = 45.9,
    -- resize: each input that a result is interpolated from
    interpolate_instructions = 6.625,
    -- traffic, in L2 sizes, that no data outlives there
    l2_reach = 1,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 21.3,
    -- share of l2_reach that all data outlives in L2
    l2_sure_share = 0.3671,
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 14.47,
    -- how fast channels load for filters above 3x3, which get older kernels
    large_filter_feed = 0.7479,
    -- starting a kernel
    launch_ns = 1011,
    -- layer normalisation: four elements
    layer_norm_instructions = 145.6,
    -- layer normalisation: its barriers
    layer_norm_sum_loads = 6.13,
    -- layer normalisation: a thread
    layer_norm_thread_instructions = 104.8,
    -- transposing loop: an element that has a cache line to itself
    line_cycles = 0.9793,
    -- a load from L2
    load_cycles = 191.6,
    -- what main memory adds to a load
    load_miss_ns = 228.1,
    -- 16-bit products: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 72.76,
    -- 16-bit products: share of the peak within a step
    matrix_share = 1.021,
    -- 16-bit products: what main memory adds to a step
    matrix_stall_ns = 21.33,
    -- 16-bit products: starting and ending the kernel
    matrix_start_cycles = 1874,
    -- 16-bit products: the least time of a step along k
    matrix_step_cycles = 142.3,
    -- 16-bit products: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 31.84,
    -- 16-bit products: the least time of a tile
    matrix_tile_cycles = 584.2,
    -- maximum pool: a result
    max_pool_instructions = 189.9,
    -- maximum pool: an element of a window
    max_tap_instructions = 32.65,
    -- what a cold first load adds to a kernel
    miss_ns = 334.7,
    -- running mean and variance: an element
    moments_instructions = 43.7,
    -- unaligned products: loads slow by this power of the alignment
    narrow_load_exponent = 0.5395,
    -- unaligned products: stores slow by this power of the alignment
    narrow_store_exponent = 0.192,
    -- resize: a result from its nearest input
    nearest_instructions = 82.62,
    -- strided loop: finding it in each operand
    operand_instructions = 8.412,
    -- elementwise: each operation that the roofline counts
    operation_instructions = 1.361,
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 2.992,
    -- padding the number of filters
    pad_filters_cycles = 17680,
    -- padding an input's channels
    pad_input_cycles = 4725,
    -- a TF32 convolution's speed where it writes planar results itself
    planar_output_share = 0.7423,
    -- pool: loads waited for, for each row of a window
    pool_row_loads = 1.926,
    -- share of a loop's bandwidth that tiles reach
    product_bandwidth_share = 0.9672,
    -- loads slow down by this power of their rows' alignment
    read_alignment_exponent = 0.1836,
    -- what timing an op by itself adds to each of its kernels
    record_launch_ns = 32.58,
    -- reduction: combining the results of several blocks
    reduce_combine_loads = 37.71,
    -- reduction: finding a value where they lie in several runs
    reduce_index_instructions = 36.91,
    -- reduction: a value
    reduce_instructions = 5.487,
    -- reduction: a thread
    reduce_thread_instructions = 224.2,
    -- padding: an element, with a reflected or repeated border
    reflect_instructions = 174.4,
    -- transposing loop: an element that has a sector of L2 to itself
    sector_cycles = 1.721,
    -- strided loop: loads waited for with three operands
    select_loads = 2.143,
    -- fetching a kernel's sizes and strides
    setup_cycles = 192.2,
    -- up to 16 float32 rows: a step along k
    skinny_depth_cycles = 6.123,
    -- up to 16 float32 rows: elements for a multiprocessor in a cycle
    skinny_elements = 2.156,
    -- up to 16 float32 rows: starting and ending the kernel
    skinny_start_cycles = 3684,
    -- a kernel on a few values, less its launch
    small_kernel_cycles = 1860,
    -- softmax along an outer axis: combining threads that share a row
    softmax_across_combine_loads = 205.8,
    -- softmax along an outer axis: an element
    softmax_across_instructions = 85.78,
    -- softmax of short rows: loads waited for, for each 16-bit element
    softmax_half_loads = 0.2271,
    -- softmax of short rows: a true element
    softmax_instructions = 32,
    -- softmax of long rows: an element
    softmax_long_instructions = 44.19,
    -- softmax of short rows: an element, padding included
    softmax_slot_instructions = 11.93,
    -- softmax of short rows: a thread
    softmax_thread_instructions = 87.37,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 12.07,
    -- the second kernel of a product that is split along k
    split_cycles = 6438,
    -- gemv and skinny products: the k past which they are split
    streamed_split_length = 3956,
    -- gemv and skinny products: what main memory adds
    streamed_stall_ns = 317.2,
    -- speed of the matrix units in a model, where power limits the clock
    sustained_share = 0.9246,
    -- TF32 products: bytes that a multiprocessor loads in a cycle
    tf32_feed_bytes = 217.9, -- not determined by the data
    -- TF32 products: share of the peak within a step
    tf32_share = 0.7831,
    -- TF32 products: what main memory adds to a step
    tf32_stall_ns = 5.368, -- not determined by the data
    -- TF32 products: starting and ending the kernel
    tf32_start_cycles = 2845,
    -- TF32 products: the least time of a step along k
    tf32_step_cycles = 355.4,
    -- TF32 products: bytes that a multiprocessor stores in a cycle
    tf32_store_bytes = 42.32,
    -- TF32 products: the least time of a tile
    tf32_tile_cycles = 897.1,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 2199,
    -- unaligned products: bytes that a multiprocessor loads in a cycle
    unaligned_feed_bytes = 17.17,
    -- unaligned products: share of the peak within a step
    unaligned_share = 1.25, -- at its bound
    -- unaligned products: what main memory adds to a step
    unaligned_stall_ns = 13.34, -- not determined by the data
    -- unaligned products: starting and ending the kernel
    unaligned_start_cycles = 2477,
    -- unaligned products: the least time of a step along k
    unaligned_step_cycles = 271.6,
    -- unaligned products: bytes that a multiprocessor stores in a cycle
    unaligned_store_bytes = 15.29,
    -- unaligned products: how much faster TF32 operands load
    unaligned_tf32_feed = 1.548,
    -- unaligned products: the least time of a tile
    unaligned_tile_cycles = 182.8, -- not determined by the data
    -- float32 products: bytes that a multiprocessor loads in a cycle
    vector_feed_bytes = 13.35,
    -- float32 products: share of the peak within a step
    vector_share = 0.8558,
    -- float32 products: what main memory adds to a step
    vector_stall_ns = 61.33,
    -- float32 products: starting and ending the kernel
    vector_start_cycles = 2196,
    -- float32 products: the least time of a step along k
    vector_step_cycles = 301.8,
    -- float32 products: bytes that a multiprocessor stores in a cycle
    vector_store_bytes = 12.46,
    -- float32 products: the least time of a tile
    vector_tile_cycles = 67.02, -- not determined by the data
    -- how fast float32 operands load when they must be transposed
    vector_transposed_feed = 0.8555,
    -- elementwise: independent chains of instructions in a thread
    vectorized_chains = 1.365,
    -- stores slow down by this power of their rows' alignment
    write_alignment_exponent = 0.3765,
  },
}
