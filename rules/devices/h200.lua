-- Written by `opcost fit`, for several rule sets.
return {
  extends = "h200-sxm",
  calibrated = "7,126 op times and 133 model runs from opcost's own measurements; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    start_error = 0.263,
    model_error = 0.133,
    families = {
      attention = {
        error = 0.225, shortest_ns = 3111, longest_ns = 3235453,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      collective = { error = 0.213, shortest_ns = 5893, longest_ns = 2281513 },
      convolution = {
        error = 0.491, shortest_ns = 1658, longest_ns = 5036983,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      copy = { error = 0.238, shortest_ns = 1111, longest_ns = 1096776 },
      elementwise = { error = 0.168, shortest_ns = 1083, longest_ns = 1407809 },
      gather = { error = 0.163, shortest_ns = 1263, longest_ns = 1723766 },
      normalization = { error = 0.195, shortest_ns = 1357, longest_ns = 15636812 },
      pool = { error = 0.155, shortest_ns = 2206, longest_ns = 1948678 },
      product = {
        error = 0.266, shortest_ns = 1997, longest_ns = 21470917,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      reduction = { error = 0.235, shortest_ns = 1724, longest_ns = 594401 },
      resize = { error = 0.367, shortest_ns = 2200, longest_ns = 47998162 },
      softmax = { error = 0.238, shortest_ns = 1502, longest_ns = 2079269 },
      view = { shortest_ns = 1574, longest_ns = 92371 },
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
    all_reduce_scaling = 1.146,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.963,
    -- average pool: a result
    average_pool_instructions = 346.4,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.9493,
    -- batch normalisation: a 16-bit element
    batch_norm_half_instructions = 37.15,
    -- batch normalisation: an element
    batch_norm_instructions = 36.28,
    -- how many times as long results take to store with a bias
    bias_store = 1.631,
    -- the least time between two blocks on one multiprocessor
    block_cycles = 150,
    -- a thread's part in a sum across its block
    block_sum_instructions = 247.4,
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 14070,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 0.9673,
    -- what a library's kernel adds in a model, where its code is not cached
    code_fetch_ns = 540.6, -- not determined by the data
    -- starting and ending a collective
    collective_start_ns = 5007,
    -- concatenation: one load and store
    concat_instructions = 48.56,
    -- concatenation: wide loads for one thread
    concat_loads = 1.171,
    -- concatenation: an element, where a part is a view
    concat_view_instructions = 175.2,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 2.706,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.2995,
    -- decoding: starting and ending the kernel
    decode_start_cycles = 3660,
    -- decoding: 128 keys, for each element of a head
    decode_step_cycles = 18.36,
    -- from one instruction of a thread to the next
    dependent_cycles = 5.361,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 6.03,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 14.84,
    -- depthwise: slow-down above 5x5, where loops are not unrolled
    depthwise_large = 1.23,
    -- channels-last depthwise: a tap
    depthwise_last_instructions = 5.603,
    -- PyTorch's depthwise kernel: loads waited for
    depthwise_loads = 3.362,
    -- channels-last depthwise: a tap slows by this power of the strides
    depthwise_stride_exponent = 0.4548,
    -- PyTorch's depthwise kernel: a result
    depthwise_thread_instructions = 145.6,
    -- cuDNN's planar depthwise kernel: a tap
    depthwise_tiled_instructions = 11.36,
    -- direct convolutions: bytes that a multiprocessor loads in a cycle
    direct_feed_bytes = 8.137,
    -- a direct convolution's speed in 16 bits, against float32
    direct_half_share = 0.766,
    -- direct convolutions: share of the peak within a step
    direct_share = 0.4633,
    -- direct convolutions: what main memory adds to a step
    direct_stall_ns = 70.42,
    -- direct convolutions: starting and ending the kernel
    direct_start_cycles = 2812,
    -- direct convolutions: the least time of a step along k
    direct_step_cycles = 609.3,
    -- direct convolutions: bytes that a multiprocessor stores in a cycle
    direct_store_bytes = 18.43,
    -- float32 attention: slow-down of a small tile alone on a multiprocessor
    efficient_alone = 1.65,
    -- float32 attention: slow-down of the softmax with a mask
    efficient_mask = 1.311,
    -- float32 attention: the softmax of one score
    efficient_score_cycles = 0.9182,
    -- float32 attention: share of the TF32 peak
    efficient_share = 0.3983,
    -- float32 attention: slow-down for heads too large for the registers
    efficient_spill = 1.327,
    -- float32 attention: starting and ending a tile of queries
    efficient_tile_cycles = 2569,
    -- flash attention: what each element of a head adds to a tile
    flash_head_cycles = 13.78,
    -- flash attention: slow-down of the softmax with a mask
    flash_mask = 2.937,
    -- flash attention: slow-down of the softmax with an unaligned mask
    flash_ragged_mask = 5.365,
    -- flash attention and decoding: what main memory adds
    flash_stall_ns = 387.7,
    -- flash attention: starting and ending the kernel
    flash_start_cycles = 6009,
    -- flash attention: the softmax of 128 by 128 scores
    flash_step_cycles = 1213,
    -- flash attention: starting and ending a tile of queries
    flash_tile_cycles = 1217,
    -- gather and scatter: one load and store
    gather_instructions = 73.12,
    -- matrix by vector: elements for a multiprocessor in a cycle
    gemv_elements = 5.884,
    -- matrix by vector: starting and ending the kernel
    gemv_start_cycles = 2018,
    -- how fast grouped channels load
    grouped_feed = 0.8336,
    -- convolutions: bytes that a multiprocessor loads in a cycle
    implicit_feed_bytes = 50.89,
    -- convolutions: starting and ending the kernel
    implicit_start_cycles = 7279,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 14.59,
    -- a convolution's speed in TF32, against the share in 16 bits
    implicit_tf32_share = 1.032,
    -- strided loop: finding an element's place
    index_instructions = 45.04,
    -- resize: each input that a result is interpolated from
    interpolate_instructions = 7.806,
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.053,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 26.17,
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.4556,
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 16.91,
    -- how fast channels load for filters above 3x3, which get older kernels
    large_filter_feed = 0.7307,
    -- starting a kernel
    launch_ns = 1049,
    -- layer normalisation: four elements
    layer_norm_instructions = 146.6,
    -- layer normalisation: its barriers
    layer_norm_sum_loads = 5.321,
    -- layer normalisation: a thread
    layer_norm_thread_instructions = 109.8,
    -- transposing loop: an element that has a cache line to itself
    line_cycles = 1.014,
    -- a ring's step, in a link's latencies
    link_latency_share = 1.88,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 1.089,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.6353,
    -- a load from L2
    load_cycles = 145.5,
    -- what main memory adds to a load
    load_miss_ns = 206.8,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.2694,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 74.44,
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.957,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 16.58,
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 1864,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 174.4,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 30.39,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 550.6,
    -- maximum pool: a result
    max_pool_instructions = 213.4,
    -- maximum pool: an element of a window
    max_tap_instructions = 30.02,
    -- what a cold first load adds to a kernel
    miss_ns = 299.3,
    -- running mean and variance: an element
    moments_instructions = 43.73,
    -- unaligned products: loads slow by this power of the alignment
    narrow_load_exponent = 0.4878,
    -- unaligned products: stores slow by this power of the alignment
    narrow_store_exponent = 0.1414,
    -- resize: a result from its nearest input
    nearest_instructions = 79.09,
    -- strided loop: finding it in each operand
    operand_instructions = 8.776,
    -- elementwise: each operation that the roofline counts
    operation_instructions = 1.398,
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 3.012,
    -- how fast channels load where several taps share a step
    packed_feed = 0.2056,
    -- padding the number of filters, with a cold launch
    pad_filters_cycles = 15270,
    -- padding an input's channels, with a cold launch
    pad_input_cycles = 3897,
    -- a TF32 convolution's speed where it writes planar results itself
    planar_output_share = 0.7262,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 1.171,
    -- pool: loads waited for, for each row of a window
    pool_row_loads = 1.696,
    -- share of a loop's bandwidth that tiles reach
    product_bandwidth_share = 0.992,
    -- loads slow down by this power of their rows' alignment
    read_alignment_exponent = 0.1813,
    -- what timing an op by itself adds to each of its kernels
    record_launch_ns = -85.94,
    -- reduction: combining the results of several blocks
    reduce_combine_loads = 47.45,
    -- reduction: finding a value where they lie in several runs
    reduce_index_instructions = 33.32,
    -- reduction: a value
    reduce_instructions = 5.656,
    -- reduction: a thread
    reduce_thread_instructions = 211.8,
    -- padding: an element, with a reflected or repeated border
    reflect_instructions = 170.7,
    -- transposing loop: an element that has a sector of L2 to itself
    sector_cycles = 1.34,
    -- strided loop: loads waited for with three operands
    select_loads = 2.12,
    -- fetching a kernel's sizes and strides
    setup_cycles = 79.28,
    -- up to 16 float32 rows: a step along k
    skinny_depth_cycles = 5.623,
    -- up to 16 float32 rows: elements for a multiprocessor in a cycle
    skinny_elements = 2.147,
    -- up to 16 float32 rows: starting and ending the kernel
    skinny_start_cycles = 3374,
    -- a kernel on a few values, less its launch
    small_kernel_cycles = 1516,
    -- softmax along an outer axis: combining threads that share a row
    softmax_across_combine_loads = 246.3,
    -- softmax along an outer axis: an element
    softmax_across_instructions = 83.21,
    -- softmax of short rows: loads waited for, for each 16-bit element
    softmax_half_loads = 0.2385,
    -- softmax of short rows: a true element
    softmax_instructions = 34.31,
    -- softmax of long rows: an element
    softmax_long_instructions = 44.39,
    -- softmax of short rows: an element, padding included
    softmax_slot_instructions = 9.686,
    -- softmax of short rows: a thread
    softmax_thread_instructions = 90,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 18.41,
    -- the second kernel of a product that is split along k
    split_cycles = 5869,
    -- gemv and skinny products: the k past which they are split
    streamed_split_length = 4359,
    -- gemv and skinny products: what main memory adds
    streamed_stall_ns = 278.8,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.9573,
    -- TF32 products: share of the peak within a step
    tf32_share = 0.7727,
    -- TF32 products: starting and ending the kernel
    tf32_start_cycles = 2393,
    -- TF32 products: the least time of a step along k
    tf32_step_cycles = 345.3,
    -- TF32 products: bytes that a multiprocessor stores in a cycle
    tf32_store_bytes = 35.51,
    -- TF32 products: the least time of a tile
    tf32_tile_cycles = 1446,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 2424,
    -- unaligned products: bytes that a multiprocessor loads in a cycle
    unaligned_feed_bytes = 16.02,
    -- unaligned products: starting and ending the kernel
    unaligned_start_cycles = 2548,
    -- unaligned products: the least time of a step along k
    unaligned_step_cycles = 344.4,
    -- unaligned products: bytes that a multiprocessor stores in a cycle
    unaligned_store_bytes = 13.43,
    -- unaligned products: how much faster TF32 operands load
    unaligned_tf32_feed = 1.534,
    -- float32 products: bytes that a multiprocessor loads in a cycle
    vector_feed_bytes = 11.41,
    -- float32 products: share of the peak within a step
    vector_share = 0.8545,
    -- float32 products: what main memory adds to a step
    vector_stall_ns = 65.31,
    -- float32 products: starting and ending the kernel
    vector_start_cycles = 2415,
    -- float32 products: the least time of a step along k
    vector_step_cycles = 303.2,
    -- float32 products: bytes that a multiprocessor stores in a cycle
    vector_store_bytes = 13.28,
    -- how fast float32 operands load when they must be transposed
    vector_transposed_feed = 0.7775,
    -- elementwise: independent chains of instructions in a thread
    vectorized_chains = 1.822,
    -- stores slow down by this power of their rows' alignment
    write_alignment_exponent = 0.3641,
  },
  sets = {
    vllm = {
      calibrated = "2,252 op times from NVIDIA's aiconfigurator tables; 12 model runs from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.217,
        model_error = 0.081,
        families = {
          attention = {
            error = 0.182, shortest_ns = 10954, longest_ns = 53200779,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.438, shortest_ns = 4559, longest_ns = 4538646 },
          elementwise = { shortest_ns = 1208, longest_ns = 3800 },
          product = {
            error = 0.185, shortest_ns = 548, longest_ns = 78029046,
            mac_dtypes = { "bfloat16", "float8e4m3fn" },
          },
          server = { shortest_ns = 1213640, longest_ns = 1951160 },
        },
        params = {
          "all_reduce_scaling", "append_loads", "bandwidth_share", "block_cycles", "block_sum_instructions",
          "bulk_start_ns", "clock_share", "code_fetch_ns", "collective_start_ns", "concat_instructions", "concat_loads",
          "concat_view_instructions", "crowding_exponent", "decode_start_cycles", "decode_step_cycles",
          "dependent_cycles", "flash_head_cycles", "flash_stall_ns", "flash_start_cycles", "flash_step_cycles",
          "flash_tile_cycles", "index_instructions", "l2_reach", "l2_read_bytes", "l2_sure_share", "l2_write_bytes",
          "launch_ns", "link_latency_share", "link_scaling", "link_share", "load_cycles", "load_miss_ns",
          "low_latency_share", "matrix_feed_bytes", "matrix_share", "matrix_stall_ns", "matrix_start_cycles",
          "matrix_step_cycles", "matrix_store_bytes", "matrix_tile_cycles", "miss_ns", "operand_instructions",
          "operation_instructions", "overlap_exponent", "paged_combine_cycles", "paged_decode_cycles", "paged_fill",
          "paged_key_cycles", "paged_part_cycles", "paged_prefill_cycles", "paged_query_cycles", "paged_score_cycles",
          "paged_share", "paged_tail", "peer_barrier_ns", "peer_share", "product_bandwidth_share",
          "quantize_element_cycles", "quantize_row_cycles", "read_alignment_exponent", "record_attention_ns",
          "record_launch_ns", "reduce_instructions", "reduce_thread_instructions", "scaled_feed_bytes", "scaled_share",
          "scaled_stall_ns", "scaled_start_cycles", "scaled_step_cycles", "scaled_store_bytes", "sequence_ns",
          "setup_cycles", "split_bytes", "split_cycles", "step_ns", "sustained_share", "tile_counter_cycles",
          "vectorized_chains", "write_alignment_exponent",
        },
      },
      params = {
        -- appending to the cache: a block's time, in loads
        append_loads = 28.44,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 0.8734,
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.2099, -- not determined by the data
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 0.8303,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 25.7,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.4318, -- not determined by the data
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 14.66,
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 106.8,
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.9506,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 9.296,
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 2645,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 177.2,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 23.86,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 106.9, -- not determined by the data
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 3.524,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 580.8, -- not determined by the data
        -- decoding: starting and ending a tile
        paged_decode_cycles = 4762,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.589,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.1766,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 0.6359,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 6924,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.1949,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.05457,
        -- prefill: share of the peak within a step
        paged_share = 1, -- at its bound
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 0.4914,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 4557,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.7853,
        -- quantising a product's input: an element
        quantize_element_cycles = 0.4236,
        -- quantising a product's input: a row
        quantize_row_cycles = 1571,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 3150,
        -- 8-bit products: bytes that a multiprocessor loads in a cycle
        scaled_feed_bytes = 113.8,
        -- 8-bit products: share of the peak within a step
        scaled_share = 0.932,
        -- 8-bit products: what main memory adds to a step
        scaled_stall_ns = 28.27,
        -- 8-bit products: starting and ending the kernel
        scaled_start_cycles = 3601,
        -- 8-bit products: the least time of a step along k
        scaled_step_cycles = 102.3,
        -- 8-bit products: bytes that a multiprocessor stores in a cycle
        scaled_store_bytes = 12.51,
        -- what each sequence adds to that, with its share of other requests' prompts
        sequence_ns = 61460,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 28.63, -- not determined by the data
        -- the second kernel of a product that is split along k
        split_cycles = 5481,
        -- the server's own work in a step
        step_ns = 967800,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 939.1, -- not determined by the data
      },
    },
  },
}
