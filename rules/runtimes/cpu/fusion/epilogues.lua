-- What a convolution, or a product of two matrices, does to its results at no cost. In this order: constant scales and
-- shifts, which go into its weights and its bias; a residual sum; an activation.
local Call = require("runtimes.cpu.call")
local Region = require("runtimes.common.region")
local pattern = require("runtimes.cpu.fusion.pattern")

local rules = require("opcost.rules").new {}

local ADD, MULTIPLY = "elementwise:add", "elementwise:multiply"
local ACTIVATIONS = {
  "elementwise:relu", "elementwise:relu6", "elementwise:clip", "elementwise:leaky_relu", "elementwise:sigmoid",
  "elementwise:hard_sigmoid", "elementwise:tanh",
}
local MOST_OPS = 8

---The op that reads a member's result, if no other op of the region does.
---@param region runtime.Region
---@param member runtime.Member
---@return runtime.Member?
local function only_reader(region, member)
  local reader = region:after(member)
  if not reader then return nil end
  for index = reader.index + 1, #region.members do
    if Region.reads(region.members[index], member.result) then return nil end
  end
  return reader
end

---@param member runtime.Member
---@param previous runtime.Member
---@param ctx opcost.Context
---@return boolean
local function scales_or_shifts(member, previous, ctx)
  if member.kind == "normalization" then return ctx:cost(member.op).geometry.kind == "batch" end
  if member.kind ~= ADD and member.kind ~= MULTIPLY then return false end
  local other = Region.other_operand(member, previous)
  if not (other and Call.is_constant(other)) then return false end
  return other.elements <= math.max(1, table.unpack(other:dims())) -- a scalar or a vector
end

---@param member runtime.Member
---@param previous runtime.Member
---@return boolean
local function is_residual_sum(member, previous)
  if member.kind ~= ADD then return false end
  local other, result = Region.other_operand(member, previous), previous.result
  if not (other and result) then return false end
  return other.elements == result.elements and other.layout == result.layout
end

---@param member runtime.Member
---@return boolean
local function is_activation(member)
  for _, kind in ipairs(ACTIVATIONS) do
    if member.kind == kind then return true end
  end
  return false
end

---@param start cpu.Call
---@return boolean
local function has_epilogue(start)
  if start.work.family == "convolution" then return start.geometry.pass == "forward" end
  return start.result ~= nil and start.result.rank == 2
end

local epilogue = pattern.rule(function(region, start, ctx)
  if not has_epilogue(start) then return nil end
  local members = { region.start }

  local function take(fits)
    local last = members[#members]
    local reader = only_reader(region, last)
    if not (reader and fits(reader, last, ctx)) then return false end
    table.insert(members, reader)
    return true
  end

  repeat
    local took_one = take(scales_or_shifts)
  until not took_one
  take(is_residual_sum)
  take(is_activation)
  if #members == 1 then return nil end
  return start:fused_work(), members
end)

rules:fuse_region({
  start = { "convolution", "product" },
  grow = { "normalization", ADD, MULTIPLY, table.unpack(ACTIVATIONS) },
  limit = MOST_OPS,
  forward = true,
  single_result = true,
}, epilogue)

return rules
