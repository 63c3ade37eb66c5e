-- The kernels' parameters. The defaults are rounded from a fit to the H100, or for kernels that were not measured there
-- from fits to other cards. They are in cycles, instructions and shares of one multiprocessor wherever they can be, so
-- that another card's datasheet scales them.
local rules = require("opcost.rules").new {}

local RANGE = 16 -- a fit may move a parameter this many times either way, unless it has bounds of its own

---@param name string
---@param default number
---@param description string
---@param min number?
---@param max number?
local function param(name, default, description, min, max)
  local about = { min = min or default / RANGE, max = max or default * RANGE, description = description }
  return rules:param(name, default, about) -- a tail call, so that the parameter is listed with its own line
end

-- Every kernel.
param("launch_ns", 1000, "starting a kernel", 100, 100000)
param("record_launch_ns", 0, "what timing an op by itself adds to each of its kernels", -500, 100000)
param("miss_ns", 340, "what a cold first load adds to a kernel")
param("small_kernel_cycles", 1600, "a kernel on a few values, less its launch; starting FlashAttention 2")
param("overlap_exponent", 2.9, "how well work and traffic overlap: 1 is their sum, and infinity their maximum", 1, 12)
param("bandwidth_share", 0.96, "share of the datasheet's bandwidth that is reached", 0.2, 1)
param("l2_read_bytes", 19, "bytes that a multiprocessor reads from L2 in a cycle")
param("l2_write_bytes", 14, "bytes that a multiprocessor writes to L2 in a cycle")
param("l2_reach", 1, "all data has left L2 after this many times its size in traffic", 0.5, 4)
param("l2_sure_share", 0.36, "all data is still in L2 after this share of l2_reach in traffic", 0.05, 0.95)

-- Kernels of ordinary threads.
param("block_cycles", 150, "the least time between two blocks on one multiprocessor")
param("setup_cycles", 250, "fetching a kernel's sizes and strides")
param("load_cycles", 170, "a load from L2")
param("load_miss_ns", 220, "what main memory adds to a load")
param("dependent_cycles", 4.9, "from one instruction of a thread to the next")
param("block_sum_instructions", 250, "a thread's part in a sum across its block")

-- Loops over elements.
param("operation_instructions", 1.3, "elementwise: each operation that the roofline counts")
param("vectorized_chains", 1.5, "elementwise: independent chains of instructions in a thread", 1, 8)
param("index_instructions", 47, "strided loop: finding an element's place")
param("operand_instructions", 7.5, "strided loop: finding it in each operand")
param("select_loads", 2.2, "strided loop: loads waited for with three operands", 1, 3)
param("line_cycles", 0.95, "transposing loop: an element that has a cache line to itself")
param("sector_cycles", 1.8, "transposing loop: an element that has a sector of L2 to itself")
param("concat_instructions", 54, "concatenation: one load and store")
param("concat_loads", 1.2, "concatenation: wide loads for one thread", 1, 8)
param("concat_view_instructions", 180, "concatenation: an element, where a part is a view")
param("reflect_instructions", 170, "padding: an element, with a reflected or repeated border")
param("gather_instructions", 74, "gather and scatter: one load and store")

-- Rows.
param("reduce_thread_instructions", 220, "reduction: a thread")
param("reduce_instructions", 5.2, "reduction: a value")
param("reduce_index_instructions", 34, "reduction: finding a value where they lie in several runs")
param("reduce_combine_loads", 41, "reduction: combining the results of several blocks")
param("softmax_thread_instructions", 82, "softmax of short rows: a thread")
param("softmax_slot_instructions", 8.2, "softmax of short rows: an element, padding included")
param("softmax_instructions", 37, "softmax of short rows: a true element")
param("softmax_half_loads", 0.21, "softmax of short rows: loads waited for, for each 16-bit element")
param("softmax_long_instructions", 43, "softmax of long rows: an element")
param("softmax_across_instructions", 82, "softmax along an outer axis: an element")
param("softmax_across_combine_loads", 230, "softmax along an outer axis: combining threads that share a row")
param("layer_norm_thread_instructions", 99, "layer normalisation: a thread")
param("layer_norm_instructions", 140, "layer normalisation: four elements")
param("layer_norm_sum_loads", 6.9, "layer normalisation: its barriers")
param("moments_instructions", 43, "unfused normalisation, and a scan along an outer axis: an element")
param("batch_norm_instructions", 34, "batch normalisation: an element")
param("batch_norm_half_instructions", 37, "batch normalisation: a 16-bit element")
param("batch_norm_mixed_instructions", 17, "batch normalisation: a 16-bit element with float32 statistics")
param("batch_training_instructions", 16, "batch normalisation in training: an element of each operand")
param("batch_training_loads", 0.6, "batch normalisation in training: loads waited for, for each planar element")

-- Windows.
param("max_pool_instructions", 160, "maximum pool: a result")
param("max_tap_instructions", 37, "maximum pool: an element of a window")
param("average_pool_instructions", 350, "average pool: a result")
param("pool_row_loads", 1.5, "pool: loads waited for, for each row of a window")
param("nearest_instructions", 80, "resize: a result from its nearest input")
param("interpolate_instructions", 7.1, "resize: each input that a result is interpolated from")
param("depthwise_thread_instructions", 150, "PyTorch's depthwise kernel: a result")
param("depthwise_instructions", 14, "PyTorch's depthwise kernel: a tap")
param("depthwise_large", 1.3, "depthwise: slow-down above 5x5, where loops are not unrolled", 1, 8)
param("depthwise_loads", 4, "PyTorch's depthwise kernel: loads waited for")
param("depthwise_gradient_instructions", 160, "PyTorch's depthwise kernel: a term of a filter's gradient")
param("depthwise_tiled_instructions", 11, "cuDNN's planar depthwise kernel: a tap")
param("depthwise_last_instructions", 7, "channels-last depthwise: a tap")
param("depthwise_half_instructions", 7.5, "channels-last depthwise: a 16-bit tap")
param("depthwise_stride_exponent", 0.28, "channels-last depthwise: a tap slows by this power of the strides")

-- Tiled products; see tiles.lua.
local FIGURES = {
  share = "share of the peak within a step",
  feed_bytes = "bytes that a multiprocessor loads in a cycle",
  store_bytes = "bytes that a multiprocessor stores in a cycle",
  step_cycles = "the least time of a step along k",
  tile_cycles = "the least time of a tile",
  start_cycles = "starting and ending the kernel",
  stall_ns = "what main memory adds to a step",
}
local MOST_SHARE = 1.25 -- a card may run faster than the clock at which its datasheet gives the peak

---@param prefix string
---@param what string
---@param defaults table<string, number> by figure
local function library(prefix, what, defaults)
  for figure, default in pairs(defaults) do
    local name, description = prefix .. "_" .. figure, what .. ": " .. FIGURES[figure]
    if figure == "share" then
      param(name, default, description, 0.05, MOST_SHARE)
    else
      param(name, default, description)
    end
  end
end

library("matrix", "products on the matrix units", {
  share = 0.96, feed_bytes = 69, store_bytes = 29, step_cycles = 150, tile_cycles = 590, start_cycles = 1900,
  stall_ns = 21,
})
library("tf32", "TF32 products", {
  share = 0.76, store_bytes = 40, step_cycles = 350, tile_cycles = 980, start_cycles = 2900,
})
library("unaligned", "unaligned products", {
  feed_bytes = 19, store_bytes = 14, step_cycles = 280, start_cycles = 2800,
})
library("vector", "float32 products", {
  share = 0.82, feed_bytes = 13, store_bytes = 12, step_cycles = 300, start_cycles = 2300, stall_ns = 61,
})
library("implicit", "convolutions", { feed_bytes = 52, store_bytes = 11, start_cycles = 6500 })
library("direct", "direct convolutions", {
  share = 0.47, feed_bytes = 7, store_bytes = 21, step_cycles = 580, start_cycles = 3000, stall_ns = 83,
})
param("product_bandwidth_share", 1, "share of a loop's bandwidth that tiles reach", 0.3, 1.1)
param("code_fetch_ns", 740, "what a library's kernel adds in a model, where its code is not cached")
param("clock_share", 1, "share of the datasheet's clock that the card holds while a model runs", 0.3, 1.3)
param("sustained_share", 0.94, "speed of the matrix units in a model, against the other units'", 0.2, 1.3)
param("vector_transposed_feed", 0.77, "how fast float32 operands load when they must be transposed")
param("tile_counter_cycles", 1500, "clearing the counter from which persistent blocks take tiles")
param("crowding_exponent", 0.26, "persistent tiles: loads slow by this power of the multiprocessors at work")
param("split_cycles", 6100, "the second kernel of a product that is split along k")
param("split_bytes", 14, "bytes of partial sums that a multiprocessor takes in a cycle")
param("read_alignment_exponent", 0.19, "loads slow down by this power of their rows' alignment")
param("write_alignment_exponent", 0.35, "stores slow down by this power of their rows' alignment")
param("narrow_load_exponent", 0.57, "unaligned products: loads slow by this power of the alignment")
param("narrow_store_exponent", 0.19, "unaligned products: stores slow by this power of the alignment")
param("unaligned_tf32_feed", 1.5, "unaligned products: how much faster TF32 operands load")
param("bias_store", 1.8, "how many times as long results take to store with a bias", 1, 8)
param("gemv_elements", 6, "matrix by vector: elements for a multiprocessor in a cycle")
param("gemv_start_cycles", 1900, "matrix by vector: starting and ending the kernel")
param("skinny_elements", 2, "up to 16 float32 rows: elements for a multiprocessor in a cycle")
param("skinny_depth_cycles", 6.7, "up to 16 float32 rows: a step along k")
param("skinny_start_cycles", 3100, "up to 16 float32 rows: starting and ending the kernel")
param("streamed_split_length", 3600, "up to 16 float32 rows: the k past which the product is split")
param("streamed_stall_ns", 400, "matrix by vector, and up to 16 float32 rows: what main memory adds")

-- Convolutions.
rules:param("autotune", 0, {
  min = 0, max = 1, switch = true,
  description = "1 if cuDNN times its algorithms and takes the fastest, as with torch.backends.cudnn.benchmark",
})
param("tuned_speed", 3, "how much faster autotuning makes a 16-bit convolution of an image's few channels", 1, 8)
param("packed_feed", 0.22, "how fast channels load where several taps share a step", 0.02, 2)
param("implicit_tf32_share", 0.85, "a convolution's speed in TF32, against the share in 16 bits", 0.2, 1.25)
param("pointwise_share", 1, "an aligned 1x1 convolution's speed, against the same product in cuBLAS", 0.2, 1.25)
param("filter_gradient_share", 0.9, "the speed of a filter's gradient, against the convolution's", 0.1, 1.25)
param("planar_output_share", 0.75, "a TF32 convolution's speed where it writes planar results itself", 0.1, 1)
param("direct_half_share", 0.77, "a direct convolution's speed in 16 bits, against float32", 0.2, 2)
param("grouped_feed", 0.83, "how fast grouped channels load", 0.1, 2)
param("large_filter_feed", 0.74, "how fast channels load for filters above 3x3, which get older kernels", 0.1, 2)
param("conversion_elements", 2.7, "elements that a multiprocessor moves to channels-last in a cycle")
param("pad_input_cycles", 5200, "padding an input's channels, with a cold launch")
param("pad_filters_cycles", 18000, "padding the number of filters, with a cold launch")

-- Attention.
param("flash_step_cycles", 1200, "flash attention: the softmax of 128 by 128 scores")
param("flash_mask", 2.9, "flash attention: slow-down of the softmax with a mask", 1, 16)
param("flash_ragged_mask", 5.3, "flash attention: slow-down of the softmax with an unaligned mask", 1, 32)
param("flash_tile_cycles", 1000, "flash attention: starting and ending a tile of queries")
param("flash_head_cycles", 14, "flash attention: what each element of a head adds to a tile")
param("flash_start_cycles", 6300, "flash attention: starting and ending the kernel")
param("flash_stall_ns", 430, "all fused attention: what main memory adds")
param("decode_step_cycles", 18, "decoding: 128 keys, for each element of a head")
param("decode_start_cycles", 3500, "decoding: starting and ending the kernel")
param("flash2_share", 0.95, "FlashAttention 2: share of the peak within a step", 0.1, 1)
param("flash2_score_cycles", 0.07, "FlashAttention 2: the softmax of one score")
param("flash2_tile_cycles", 2000, "FlashAttention 2: starting and ending a tile of queries")
param("efficient_half_score_cycles", 0.25, "16-bit memory-efficient attention: the softmax of one score")
param("efficient_share", 0.42, "float32 attention: share of the TF32 peak", 0.05, 1)
param("efficient_score_cycles", 1, "float32 attention: the softmax of one score")
param("efficient_mask", 1.3, "float32 attention: slow-down of the softmax with a mask", 1, 8)
param("efficient_spill", 1.4, "float32 attention: slow-down for heads too large for the registers", 1, 8)
param("efficient_tile_cycles", 2800, "float32 attention: starting and ending a tile of queries")
param("efficient_alone", 1.6, "float32 attention: slow-down of a small tile alone on a multiprocessor", 1, 8)

-- Collectives.
param("collective_start_ns", 5200, "starting and ending a collective")
param("link_latency_share", 1.6, "a ring's step, in a link's latencies")
param("low_latency_share", 0.25, "the low-latency protocol: share of a link's bandwidth between two devices", 0.02, 1)
param("link_share", 0.6, "the bulk protocol: share of a link's bandwidth between two devices", 0.05, 1)
param("bulk_start_ns", 13000, "the bulk protocol: filling its pipeline", 100, 100000)
param("link_scaling", 1, "what twice the devices in a machine do to a link's bandwidth", 0.1, 2)
param("all_reduce_scaling", 1, "what they do to an all-reduce besides, where a switch adds the values", 0.25, 4)
param("all_to_all_scaling", 1, "what they do to an all-to-all besides, whose traffic takes every path", 0.25, 4)

rules:include("cuda.retired")

return rules
