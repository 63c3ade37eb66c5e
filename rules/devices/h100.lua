-- Written by `opcost fit`, for several rule sets.
return {
  extends = "h100-sxm",
  calibrated = "7,126 op times and 133 model runs from opcost's own measurements; 156 op times from NVIDIA's aiconfigurator tables",
  evidence = {
    rules = "gpu",
    model_error = 0.116,
    families = {
      attention = {
        error = 0.2, shortest_ns = 3119, longest_ns = 3234205,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      collective = { error = 0.194, shortest_ns = 6006, longest_ns = 2366247 },
      convolution = {
        error = 0.496, shortest_ns = 1770, longest_ns = 5085022,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      copy = { error = 0.236, shortest_ns = 1210, longest_ns = 1271019 },
      elementwise = { error = 0.185, shortest_ns = 1170, longest_ns = 1487691 },
      gather = { error = 0.172, shortest_ns = 1425, longest_ns = 1730412 },
      normalization = { error = 0.191, shortest_ns = 1496, longest_ns = 15932375 },
      pool = { error = 0.155, shortest_ns = 2236, longest_ns = 1947824 },
      product = {
        error = 0.245, shortest_ns = 2089, longest_ns = 21201309,
        mac_dtypes = { "bfloat16", "float16", "float32", "tf32" },
      },
      reduction = { error = 0.209, shortest_ns = 1814, longest_ns = 615545 },
      resize = { error = 0.311, shortest_ns = 2312, longest_ns = 50261728 },
      softmax = { error = 0.253, shortest_ns = 1611, longest_ns = 2209134 },
      view = { shortest_ns = 1609, longest_ns = 97171 },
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
    all_reduce_scaling = 1.133,
    -- what they do to an all-to-all besides, whose traffic takes every path
    all_to_all_scaling = 0.9609,
    -- average pool: a result
    average_pool_instructions = 346.9,
    -- share of the datasheet's bandwidth that is reached
    bandwidth_share = 0.9442,
    -- batch normalisation: a 16-bit element
    batch_norm_half_instructions = 38.23,
    -- batch normalisation: an element
    batch_norm_instructions = 34.7,
    -- how many times as long results take to store with a bias
    bias_store = 1.758,
    -- the least time between two blocks on one multiprocessor
    block_cycles = 149.4,
    -- a thread's part in a sum across its block
    block_sum_instructions = 253.9,
    -- the bulk protocol: filling its pipeline
    bulk_start_ns = 13500,
    -- share of the datasheet's clock that the card holds while a model runs
    clock_share = 0.9798,
    -- what a library's kernel adds in a model, where its code is not cached
    code_fetch_ns = 664.2, -- not determined by the data
    -- starting and ending a collective
    collective_start_ns = 5226,
    -- concatenation: one load and store
    concat_instructions = 54.8,
    -- concatenation: wide loads for one thread
    concat_loads = 1.141,
    -- concatenation: an element, where a part is a view
    concat_view_instructions = 175.6,
    -- elements that a multiprocessor moves to channels-last in a cycle
    conversion_elements = 2.681,
    -- persistent tiles: loads slow by this power of the multiprocessors at work
    crowding_exponent = 0.2968,
    -- decoding: starting and ending the kernel
    decode_start_cycles = 3492,
    -- decoding: 128 keys, for each element of a head
    decode_step_cycles = 19.01,
    -- from one instruction of a thread to the next
    dependent_cycles = 4.577,
    -- channels-last depthwise: a 16-bit tap
    depthwise_half_instructions = 6.569,
    -- PyTorch's depthwise kernel: a tap
    depthwise_instructions = 14.86,
    -- depthwise: slow-down above 5x5, where loops are not unrolled
    depthwise_large = 1.252,
    -- channels-last depthwise: a tap
    depthwise_last_instructions = 5.947,
    -- PyTorch's depthwise kernel: loads waited for
    depthwise_loads = 4.194,
    -- channels-last depthwise: a tap slows by this power of the strides
    depthwise_stride_exponent = 0.418,
    -- PyTorch's depthwise kernel: a result
    depthwise_thread_instructions = 143.1,
    -- cuDNN's planar depthwise kernel: a tap
    depthwise_tiled_instructions = 11.56,
    -- direct convolutions: bytes that a multiprocessor loads in a cycle
    direct_feed_bytes = 9.226,
    -- a direct convolution's speed in 16 bits, against float32
    direct_half_share = 0.7224,
    -- direct convolutions: share of the peak within a step
    direct_share = 0.4791,
    -- direct convolutions: what main memory adds to a step
    direct_stall_ns = 93.73,
    -- direct convolutions: starting and ending the kernel
    direct_start_cycles = 3282,
    -- direct convolutions: the least time of a step along k
    direct_step_cycles = 575.2,
    -- direct convolutions: bytes that a multiprocessor stores in a cycle
    direct_store_bytes = 16.65,
    -- float32 attention: slow-down of a small tile alone on a multiprocessor
    efficient_alone = 1.579,
    -- float32 attention: slow-down of the softmax with a mask
    efficient_mask = 1.255,
    -- float32 attention: the softmax of one score
    efficient_score_cycles = 1.05,
    -- float32 attention: share of the TF32 peak
    efficient_share = 0.433,
    -- float32 attention: slow-down for heads too large for the registers
    efficient_spill = 1.424,
    -- float32 attention: starting and ending a tile of queries
    efficient_tile_cycles = 2844,
    -- flash attention: what each element of a head adds to a tile
    flash_head_cycles = 14.76,
    -- flash attention: slow-down of the softmax with a mask
    flash_mask = 2.956,
    -- flash attention: slow-down of the softmax with an unaligned mask
    flash_ragged_mask = 5.365,
    -- flash attention and decoding: what main memory adds
    flash_stall_ns = 456.7,
    -- flash attention: starting and ending the kernel
    flash_start_cycles = 6077,
    -- flash attention: the softmax of 128 by 128 scores
    flash_step_cycles = 1215,
    -- flash attention: starting and ending a tile of queries
    flash_tile_cycles = 998.2,
    -- gather and scatter: one load and store
    gather_instructions = 74.68,
    -- matrix by vector: elements for a multiprocessor in a cycle
    gemv_elements = 5.921,
    -- matrix by vector: starting and ending the kernel
    gemv_start_cycles = 2041,
    -- how fast grouped channels load
    grouped_feed = 0.8821,
    -- convolutions: bytes that a multiprocessor loads in a cycle
    implicit_feed_bytes = 46.46,
    -- convolutions: starting and ending the kernel
    implicit_start_cycles = 6844,
    -- convolutions: bytes that a multiprocessor stores in a cycle
    implicit_store_bytes = 12.62,
    -- a convolution's speed in TF32, against the share in 16 bits
    implicit_tf32_share = 1.039,
    -- strided loop: finding an element's place
    index_instructions = 46.98,
    -- resize: each input that a result is interpolated from
    interpolate_instructions = 6.688,
    -- all data has left L2 after this many times its size in traffic
    l2_reach = 1.01,
    -- bytes that a multiprocessor reads from L2 in a cycle
    l2_read_bytes = 20.96,
    -- all data is still in L2 after this share of l2_reach in traffic
    l2_sure_share = 0.3591,
    -- bytes that a multiprocessor writes to L2 in a cycle
    l2_write_bytes = 14.72,
    -- how fast channels load for filters above 3x3, which get older kernels
    large_filter_feed = 0.776,
    -- starting a kernel
    launch_ns = 1033,
    -- layer normalisation: four elements
    layer_norm_instructions = 142.5,
    -- layer normalisation: its barriers
    layer_norm_sum_loads = 6.078,
    -- layer normalisation: a thread
    layer_norm_thread_instructions = 107,
    -- transposing loop: an element that has a cache line to itself
    line_cycles = 0.9808,
    -- a ring's step, in a link's latencies
    link_latency_share = 1.654,
    -- what twice the devices in a machine do to a link's bandwidth
    link_scaling = 1.116,
    -- the bulk protocol: share of a link's bandwidth between two devices
    link_share = 0.6041,
    -- a load from L2
    load_cycles = 180.5,
    -- what main memory adds to a load
    load_miss_ns = 229.5,
    -- the low-latency protocol: share of a link's bandwidth between two devices
    low_latency_share = 0.2611,
    -- products on the matrix units: bytes that a multiprocessor loads in a cycle
    matrix_feed_bytes = 62.39,
    -- products on the matrix units: share of the peak within a step
    matrix_share = 0.9662,
    -- products on the matrix units: what main memory adds to a step
    matrix_stall_ns = 21.32,
    -- products on the matrix units: starting and ending the kernel
    matrix_start_cycles = 1895,
    -- products on the matrix units: the least time of a step along k
    matrix_step_cycles = 154.2,
    -- products on the matrix units: bytes that a multiprocessor stores in a cycle
    matrix_store_bytes = 28.2,
    -- products on the matrix units: the least time of a tile
    matrix_tile_cycles = 564.3,
    -- maximum pool: a result
    max_pool_instructions = 178.5,
    -- maximum pool: an element of a window
    max_tap_instructions = 34.01,
    -- what a cold first load adds to a kernel
    miss_ns = 329.9,
    -- running mean and variance: an element
    moments_instructions = 43.52,
    -- unaligned products: loads slow by this power of the alignment
    narrow_load_exponent = 0.503,
    -- unaligned products: stores slow by this power of the alignment
    narrow_store_exponent = 0.1847,
    -- resize: a result from its nearest input
    nearest_instructions = 81.53,
    -- strided loop: finding it in each operand
    operand_instructions = 7.621,
    -- elementwise: each operation that the roofline counts
    operation_instructions = 1.364,
    -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
    overlap_exponent = 3.028,
    -- how fast channels load where several taps share a step
    packed_feed = 0.2171,
    -- padding the number of filters, with a cold launch
    pad_filters_cycles = 18050,
    -- padding an input's channels, with a cold launch
    pad_input_cycles = 5128,
    -- a TF32 convolution's speed where it writes planar results itself
    planar_output_share = 0.7368,
    -- an aligned 1x1 convolution's speed, against the same product in cuBLAS
    pointwise_share = 1.128,
    -- pool: loads waited for, for each row of a window
    pool_row_loads = 1.731,
    -- share of a loop's bandwidth that tiles reach
    product_bandwidth_share = 0.9693,
    -- loads slow down by this power of their rows' alignment
    read_alignment_exponent = 0.1734,
    -- what timing an op by itself adds to each of its kernels
    record_launch_ns = 9.645,
    -- reduction: combining the results of several blocks
    reduce_combine_loads = 40.13,
    -- reduction: finding a value where they lie in several runs
    reduce_index_instructions = 35.74,
    -- reduction: a value
    reduce_instructions = 5.317,
    -- reduction: a thread
    reduce_thread_instructions = 223.4,
    -- padding: an element, with a reflected or repeated border
    reflect_instructions = 173.6,
    -- transposing loop: an element that has a sector of L2 to itself
    sector_cycles = 1.718,
    -- strided loop: loads waited for with three operands
    select_loads = 2.178,
    -- fetching a kernel's sizes and strides
    setup_cycles = 199.7,
    -- up to 16 float32 rows: a step along k
    skinny_depth_cycles = 6.11,
    -- up to 16 float32 rows: elements for a multiprocessor in a cycle
    skinny_elements = 2.153,
    -- up to 16 float32 rows: starting and ending the kernel
    skinny_start_cycles = 3573,
    -- a kernel on a few values, less its launch
    small_kernel_cycles = 1762,
    -- softmax along an outer axis: combining threads that share a row
    softmax_across_combine_loads = 218.3,
    -- softmax along an outer axis: an element
    softmax_across_instructions = 84.09,
    -- softmax of short rows: loads waited for, for each 16-bit element
    softmax_half_loads = 0.2178,
    -- softmax of short rows: a true element
    softmax_instructions = 37.7,
    -- softmax of long rows: an element
    softmax_long_instructions = 43.7,
    -- softmax of short rows: an element, padding included
    softmax_slot_instructions = 8.237, -- not determined by the data
    -- softmax of short rows: a thread
    softmax_thread_instructions = 76.18,
    -- bytes of partial sums that a multiprocessor takes in a cycle
    split_bytes = 12.65,
    -- the second kernel of a product that is split along k
    split_cycles = 5820,
    -- gemv and skinny products: the k past which they are split
    streamed_split_length = 3950,
    -- gemv and skinny products: what main memory adds
    streamed_stall_ns = 410.9,
    -- speed of the matrix units in a model, against the other units'
    sustained_share = 0.9756,
    -- TF32 products: share of the peak within a step
    tf32_share = 0.7694,
    -- TF32 products: starting and ending the kernel
    tf32_start_cycles = 2882,
    -- TF32 products: the least time of a step along k
    tf32_step_cycles = 376.3,
    -- TF32 products: bytes that a multiprocessor stores in a cycle
    tf32_store_bytes = 38.52,
    -- TF32 products: the least time of a tile
    tf32_tile_cycles = 911,
    -- clearing the counter from which persistent blocks take tiles
    tile_counter_cycles = 2086,
    -- unaligned products: bytes that a multiprocessor loads in a cycle
    unaligned_feed_bytes = 16.38,
    -- unaligned products: starting and ending the kernel
    unaligned_start_cycles = 2670,
    -- unaligned products: the least time of a step along k
    unaligned_step_cycles = 324.2,
    -- unaligned products: bytes that a multiprocessor stores in a cycle
    unaligned_store_bytes = 14.26,
    -- unaligned products: how much faster TF32 operands load
    unaligned_tf32_feed = 1.457,
    -- float32 products: bytes that a multiprocessor loads in a cycle
    vector_feed_bytes = 10.61,
    -- float32 products: share of the peak within a step
    vector_share = 0.8556,
    -- float32 products: what main memory adds to a step
    vector_stall_ns = 63.45,
    -- float32 products: starting and ending the kernel
    vector_start_cycles = 2364,
    -- float32 products: the least time of a step along k
    vector_step_cycles = 299.1,
    -- float32 products: bytes that a multiprocessor stores in a cycle
    vector_store_bytes = 12.41,
    -- how fast float32 operands load when they must be transposed
    vector_transposed_feed = 0.8443,
    -- elementwise: independent chains of instructions in a thread
    vectorized_chains = 1.402,
    -- stores slow down by this power of their rows' alignment
    write_alignment_exponent = 0.3531,
  },
  sets = {
    vllm = {
      calibrated = "2,252 op times from NVIDIA's aiconfigurator tables",
      evidence = {
        rules = "vllm",
        start_error = 0.184,
        families = {
          attention = {
            error = 0.187, shortest_ns = 10955, longest_ns = 52501171,
            mac_dtypes = { "bfloat16" },
          },
          collective = { error = 0.435, shortest_ns = 4582, longest_ns = 4709104 },
          product = {
            error = 0.167, shortest_ns = 2814, longest_ns = 76785455,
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
        append_loads = 24.44,
        -- share of the datasheet's bandwidth that is reached
        bandwidth_share = 0.8976,
        -- persistent tiles: loads slow by this power of the multiprocessors at work
        crowding_exponent = 0.3225, -- not determined by the data
        -- all data has left L2 after this many times its size in traffic
        l2_reach = 0.8381,
        -- bytes that a multiprocessor reads from L2 in a cycle
        l2_read_bytes = 22.74,
        -- all data is still in L2 after this share of l2_reach in traffic
        l2_sure_share = 0.4311, -- not determined by the data
        -- bytes that a multiprocessor writes to L2 in a cycle
        l2_write_bytes = 13.05,
        -- products on the matrix units: bytes that a multiprocessor loads in a cycle
        matrix_feed_bytes = 86.14,
        -- products on the matrix units: share of the peak within a step
        matrix_share = 0.9795,
        -- products on the matrix units: what main memory adds to a step
        matrix_stall_ns = 13.73,
        -- products on the matrix units: starting and ending the kernel
        matrix_start_cycles = 2450,
        -- products on the matrix units: the least time of a step along k
        matrix_step_cycles = 160.7,
        -- products on the matrix units: bytes that a multiprocessor stores in a cycle
        matrix_store_bytes = 20.81,
        -- products on the matrix units: the least time of a tile
        matrix_tile_cycles = 186.2, -- not determined by the data
        -- how well work and traffic overlap: 1 is their sum, and infinity their maximum
        overlap_exponent = 3.868,
        -- attention: combining the parts of split keys
        paged_combine_cycles = 600.7, -- not determined by the data
        -- decoding: starting and ending a tile
        paged_decode_cycles = 4289,
        -- attention: keys are split until there are this many blocks for each multiprocessor
        paged_fill = 1.462,
        -- decoding: an element of a key, with that of its value
        paged_key_cycles = 0.2186,
        -- attention: what each part adds to that, for each element of a head
        paged_part_cycles = 0.619,
        -- prefill: starting and ending a tile
        paged_prefill_cycles = 6826,
        -- attention: an element of a tile's queries, with that of its results
        paged_query_cycles = 0.225,
        -- prefill: the softmax of one score
        paged_score_cycles = 0.05153,
        -- prefill: share of the peak within a step
        paged_share = 1, -- at its bound
        -- prefill: the wait for the last tile, in what the longest takes above the mean
        paged_tail = 0.5194,
        -- vLLM's all-reduce: one exchange with every other device, less its bytes
        peer_barrier_ns = 4580,
        -- vLLM's all-reduce: share of a link's bandwidth that is reached
        peer_share = 0.7115,
        -- quantising a product's input: an element
        quantize_element_cycles = 0.371,
        -- quantising a product's input: a row
        quantize_row_cycles = 1519,
        -- what timing attention by itself, as a CUDA graph of one call, adds
        record_attention_ns = 2797,
        -- 8-bit products: bytes that a multiprocessor loads in a cycle
        scaled_feed_bytes = 153.1, -- not determined by the data
        -- 8-bit products: share of the peak within a step
        scaled_share = 0.8106,
        -- 8-bit products: what main memory adds to a step
        scaled_stall_ns = 30.38,
        -- 8-bit products: starting and ending the kernel
        scaled_start_cycles = 3208,
        -- 8-bit products: the least time of a step along k
        scaled_step_cycles = 100.7,
        -- 8-bit products: bytes that a multiprocessor stores in a cycle
        scaled_store_bytes = 15.22,
        -- bytes of partial sums that a multiprocessor takes in a cycle
        split_bytes = 17.02, -- not determined by the data
        -- the second kernel of a product that is split along k
        split_cycles = 5502,
        -- clearing the counter from which persistent blocks take tiles
        tile_counter_cycles = 979.7, -- not determined by the data
      },
    },
  },
}
