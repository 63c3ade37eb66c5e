-- What if the model ran in another precision? See docs/precision.md.
local autocast = require("rewrites.precision.autocast")
local convert = require("rewrites.precision.convert")
local floats = require("rewrites.precision.floats")
local quantize = require("rewrites.precision.quantize")

local AS_IN_FILE = "file"

---@param graph opcost.EditableGraph
---@param dtype string
local function cast_model(graph, dtype)
  convert(graph, dtype)
  if dtype == "tf32" then
    graph:note("The model is float32, and its products and convolutions round to TF32.")
  else
    graph:note(("The model is cast to %s, with its weights and inputs."):format(dtype))
  end
end

---@type opcost.RewriteFunction
local function run(graph, params, ctx)
  local mode = params.mode
  local lower = mode:match("^autocast%-(.*)$")
  if lower then return autocast(graph, lower, params) end
  if floats.BITS[mode] then return cast_model(graph, mode) end

  if params.group < 1 or params.group % 1 ~= 0 then error("'group' must be a whole number, 1 or more", 0) end
  if params.rest ~= AS_IN_FILE then cast_model(graph, params.rest) end
  quantize(graph, mode, params, ctx.stages.training)
end

return {
  description = "another precision: a plain cast, autocast, or quantised layers",
  stage = "precision",
  params = {
    mode = "float16",
    lower = {}, -- autocast: further kinds of op that run in 16 bits
    float32 = {}, -- and those that run in float32
    rest = AS_IN_FILE, -- fp8, int8 and int4: the dtype of all that is not quantised
    skip = {}, -- the scopes or weights that stay in it
    group = 128, -- int4: the weights that share a scale, as GPTQ and AWQ have by default
  },
  choices = {
    mode = {
      "float32", "tf32", "float16", "bfloat16", "autocast-float16", "autocast-bfloat16", "fp8", "int8", "int4",
    },
    rest = { AS_IN_FILE, "float32", "float16", "bfloat16" },
  },
  run = run,
}
