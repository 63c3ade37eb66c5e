-- Inductor's plan for a graph, which the `compiled` rules run and read. See docs/compiled.md. It adds and removes no
-- node: it groups those that become one kernel, and leaves these hints.
local choose_layout = require("rewrites.inductor.channels_last")
local classify_ops = require("rewrites.inductor.ops")
local find_strided_rows = require("rewrites.inductor.strided")
local find_uses = require("rewrites.inductor.uses")
local group_kernels = require("rewrites.inductor.groups")
local lower = require("rewrites.inductor.lowering")
local match_attention = require("rewrites.inductor.attention")
local share_memory = require("rewrites.inductor.memory")

---@class inductor.Hints
---@field generated boolean? a generated kernel computes the op, and writes in the order that its readers want
---@field kernels cuda.Generated[]? on the leader of a group: its kernels, the main one first
---@field attention table? on the last op of attention that was spelt out: the geometry of the fused kernel
---@field channels_last boolean? a convolution runs with its channels last
---@field without_bias boolean? the kernels that follow add this layer's bias
---@field shares_memory integer? the result takes no memory beyond that of this input, among those that are present

---@type opcost.RewriteFunction
local function run(graph)
  -- Decide which ops are generated, and which are left to libraries.
  local ops = classify_ops(graph)
  choose_layout(graph, ops)
  match_attention(graph, ops)
  find_strided_rows(ops)

  -- Inline results into their readers (expression.lua), and fuse the loops that remain (schedule.lua).
  local kernels, results = lower(graph, ops, find_uses(ops))

  -- Hand the outcome to the cost rules.
  group_kernels(graph, kernels)
  share_memory(graph, results)
end

return { description = "Inductor's kernels and layouts", stage = "runtime", run = run }
