-- Attention appends the new keys and values to a paged cache, and reads them from there. It needs no mask.
local Call = require("runtimes.gpu.call")
local cache = require("runtimes.vllm.cache")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local paged = require("cuda.paged_attention")
local records = require("runtimes.vllm.records")
local strides = require("runtimes.gpu.strides")
local FLOAT16 = require("cuda.hardware").FLOAT16

local rules = require("opcost.rules").new {}

local TOKENS_BEFORE_HEADS = { 1, 3, 2, 4 } -- an order of [batch, heads, tokens, size]
local REGROUPING_COPIES = 2 -- of the queries and of the results

---The op reads each head of the cache once, and writes nothing but its result.
---@param call gpu.Call
---@param repeats number how often the graph has repeated each head of the keys and values
local function set_traffic(call, repeats)
  local work, operands = call.work, call.operands
  if repeats > 1 then
    work.read = {
      [operands.key.position] = operands.key.bytes / repeats,
      [operands.value.position] = operands.value.bytes / repeats,
    }
  end
  if work.written then return end
  work.written = {}
  for output = 2, #call.op.outputs do work.written[output] = 0 end
end

---@param call gpu.Call
---@param attention cuda.Attention
local function start_kernels(call, attention)
  local card = call.card
  local plan = paged.plan(card, attention)
  local token_bytes = 1.0 * attention.kv_heads * (attention.head_size + attention.value_size) * FLOAT16
  local new_bytes = token_bytes * attention.batch * attention.q_length
  local queries = 1.0 * attention.batch * attention.heads * attention.q_length * attention.head_size

  local append = paged.append(card, attention)
  call:before(kernels.moving(append, append.name, new_bytes, new_bytes))
  call:main(paged.attend(card, plan, call:product_dtype(false)))
  if plan.parts >= 2 then call:after(paged.combine(card, plan)) end
  if plan.regroups then
    local copy = loops.strided(card, { elements = queries, element_bytes = FLOAT16 })
    call:after(kernels.moving(copy, "regroup heads", queries * FLOAT16, queries * FLOAT16), REGROUPING_COPIES)
  end

  if not call.op.is_record then return end
  call.work.overhead_ns = call.work.overhead_ns + card.params.record_attention_ns
  records.keep_in_cache(call, token_bytes * attention.batch * attention.kv_length + 2 * queries * FLOAT16)
end

rules:family("attention", Call.rule(function(call)
  local geometry = call.geometry
  if call:element_bytes() ~= FLOAT16 or geometry.projection_macs > 0 then return end
  local repeats = cache.repeats(call)
  call:restart()
  start_kernels(call, setmetatable({ kv_heads = geometry.kv_heads / repeats }, { __index = geometry }))
  set_traffic(call, repeats)
  local result = call.result
  if result and result.rank == #TOKENS_BEFORE_HEADS then
    call.work.layout = { strides.dense_layout(result, TOKENS_BEFORE_HEADS) }
  end
end))

rules:family({ "copy", "view" }, cache.skip_copy)

return rules
