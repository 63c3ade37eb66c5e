-- What if the model ran in another precision? See docs/precision.md.
local autocast = require("rewrites.precision.autocast")
local convert = require("rewrites.precision.convert")
local floats = require("rewrites.precision.floats")
local quantize = require("rewrites.precision.quantize")
local FLOAT_BITS = require("rewrites.common.tensors").FLOAT_BITS

local AS_IN_FILE = "file"
local MATRIX_DTYPES = { tf32 = true, float16 = true, bfloat16 = true }
local USUAL_GROUP = 128 -- weights that share a scale: the default of GPTQ and AWQ

---@param graph opcost.EditableGraph
---@param dtype string
local function cast_model(graph, dtype)
  local _, count = convert(graph, dtype)
  if count == 0 then return end
  if dtype == "tf32" then
    graph:note("The model is float32, and its products and convolutions round to TF32.")
  else
    graph:note(("The model is cast to %s, with its weights and inputs."):format(dtype))
  end
end

---@param graph opcost.EditableGraph
---@param device opcost.Device
---@param dtype string that products run in
local function note_missing_units(graph, device, dtype)
  if not MATRIX_DTYPES[dtype] or not floats.lacks_units(device, dtype) then return end
  graph:note(("The device has no matrix units for %s, so products run far below its peak."):format(dtype))
end

---Refuses a parameter that the mode would ignore.
---@param params table
local function check_params(params)
  local mode = params.mode
  local autocasts, quantizes = mode:find("^autocast"), quantize.SCHEMES[mode]
  local ignored = {
    lower = #params.lower > 0 and not autocasts,
    float32 = #params.float32 > 0 and not autocasts,
    rest = params.rest ~= AS_IN_FILE and not quantizes,
    skip = #params.skip > 0 and not quantizes,
    group = params.group ~= USUAL_GROUP and mode ~= "int4",
  }
  for name, is_ignored in pairs(ignored) do
    if is_ignored then error(("'%s' has no meaning for %s"):format(name, mode), 0) end
  end
  if params.group < 1 or params.group % 1 ~= 0 then error("'group' must be a whole number, 1 or more", 0) end
end

---@type opcost.RewriteFunction
local function run(graph, params, ctx)
  check_params(params)
  local mode = params.mode
  local lower = mode:match("^autocast%-(.*)$")
  note_missing_units(graph, ctx.device, lower or mode)
  if lower then return autocast(graph, lower, params) end
  if FLOAT_BITS[mode] then return cast_model(graph, mode) end

  if params.rest ~= AS_IN_FILE then cast_model(graph, params.rest) end
  quantize.run(graph, mode, params, ctx)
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
    group = USUAL_GROUP, -- int4: the weights that share a scale
  },
  choices = {
    mode = {
      "float32", "tf32", "float16", "bfloat16", "autocast-float16", "autocast-bfloat16", "fp8", "int8", "int4",
      fp32 = "float32", fp16 = "float16", half = "float16", bf16 = "bfloat16", float8 = "fp8",
      ["autocast-fp16"] = "autocast-float16", ["autocast-bf16"] = "autocast-bfloat16",
    },
    rest = { AS_IN_FILE, "float32", "float16", "bfloat16" },
  },
  run = run,
}
