-- Ops that move elements: views where they can be, and otherwise a copy of some kind.
local Call = require("runtimes.gpu.call")
local copies = require("cuda.copies")
local extents = require("families.operands").extents
local images = require("runtimes.gpu.images")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")
local views = require("runtimes.gpu.views")
local WIDE_LOAD_BITS = 8 * require("cuda.hardware").WIDE_LOAD

local rules = require("opcost.rules").new {}

---What holds of all the parts of a concatenation that are not empty.
---@param call gpu.Call
---@return { aligned: boolean, contiguous: boolean, channels_last: boolean, largest_bytes: integer }
local function survey_parts(call)
  local result = call.result --[[@as opcost.Tensor]]
  local rows = math.max(extents(result, call.geometry.axis or 0), 1)
  local dtype, bits = result.dtype, result.bits
  local all = { aligned = true, contiguous = true, channels_last = true, largest_bytes = 0 }
  for _, part in ipairs(call.operands.parts or {}) do
    local elements = part.dtype == dtype and part.elements or 0
    if elements > 0 then
      local is_strided = strides.is_strided(part)
      local channels_last = is_strided and images.strided_channels_last(part)
      local row = channels_last and part:dim(2) or elements // rows
      if row * bits % WIDE_LOAD_BITS ~= 0 then all.aligned = false end
      if is_strided then all.contiguous = false end
      if not channels_last then all.channels_last = false end
      all.largest_bytes = math.max(all.largest_bytes, part.bytes)
    end
  end
  return all
end

---@param call gpu.Call
local function concat(call)
  local card, geometry = call.card, call.geometry
  local parts = survey_parts(call)
  if parts.channels_last then images.keep_format(call, images.format(call)) end
  local laid_out_like_result = parts.contiguous or parts.channels_last
  if not laid_out_like_result then
    call:main(copies.concat_strided(card, geometry.elements))
  elseif parts.aligned then
    call:main(copies.concat_aligned(card, geometry.parts, parts.largest_bytes))
  else
    call:main(copies.concat_unaligned(card, geometry.elements, call:element_bytes()))
  end
end

---Constant padding fills the result and then copies the source into it.
---@param call gpu.Call
local function pad(call)
  local card, source = call.card, call.operands.source
  local result = call.result --[[@as opcost.Tensor]]
  local mode = call.geometry.mode or "constant"
  images.keep_format(call, images.format(call))
  if source.elements == result.elements then
    views.copy(call, source)
  elseif mode == "constant" then
    call:before(kernels.moving(loops.vectorized(card, result.elements, 0), "fill", 0, result.bytes))
    call:main(loops.strided(card, { elements = source.elements, element_bytes = source.bits / 8 }))
  else
    call:main(copies.reflect(card, result.elements))
  end
end

---@param call gpu.Call
---@return boolean
local function has_strided_side(call)
  local source, result = call.operands.source, call.result
  if not (source and result) then return false end
  return source.strides ~= nil or result.strides ~= nil
end

---@param call gpu.Call
local function copy(call)
  local geometry, kind = call.geometry, call.geometry.kind
  if kind == "concat" and geometry.parts and call.result then
    concat(call)
  elseif kind == "pad" and call.operands.source and call.result then
    pad(call)
  elseif kind == "reshape" then
    views.copy(call, call.operands.source)
  elseif kind == "contiguous" or (kind == "copy" and has_strided_side(call)) then
    views.copy_to_result(call)
  elseif kind == "fill" or kind == "copy" then
    call:main(loops.vectorized(call.card, geometry.elements, 0))
  else
    call:main(loops.strided(call.card, { elements = geometry.elements, element_bytes = call:element_bytes() }))
  end
end

rules:family("copy", Call.rule(function(call)
  local source = call.operands.source
  local free_already = call.work.alias ~= nil and call.work.launches == 0
  if free_already and source and source.weight then return end -- it is stored in the order that its consumer wants
  if views.try_instead_of_copy(call) or free_already then return end
  copy(call)
end))

rules:family("view", Call.rule(views.reshape))

return rules
