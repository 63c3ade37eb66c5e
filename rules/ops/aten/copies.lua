-- Ops that always move elements.
local arguments = require("ops.aten.common.arguments")
local composite = require("families.composite")
local copy = require("families.copy")
local counters = require("ops.aten.common.counters")
local define = require("ops.aten.common.forms").define
local functions = require("families.functions")
local product = require("opcost.rules").product

local rules = require("opcost.rules").new { dialect = "aten" }
local input, output = arguments.input, arguments.output

---A copy of one input, which converts it if the result has another dtype. No other input is read.
---@param position integer
---@return fun(op: opcost.Op): opcost.Work
local function copying(position)
  return function(op)
    local source = input(op, position)
    local from_source = arguments.only(op, { source })
    local converts = source.dtype ~= output(op).dtype
    local work = converts and functions.work(from_source, "cast") or copy.whole(from_source, "copy")
    if position > 1 then work.read = work.read or { 0 } end -- the first input is only overwritten
    return work
  end
end

rules:cost(define("clone _to_copy prims:convert_element_type", copying(1)))
rules:cost(define("copy(_)", copying(2)))
rules:shape("clone", counters.copied)

---@param kind string of the copy family
---@return fun(op: opcost.Op): opcost.Work
local function moving(kind)
  return function(op) return copy.whole(op, kind) end
end

-- Views, as the backends that have none spell them.
rules:cost(define([[
  alias_copy detach_copy view_copy squeeze_copy unsqueeze_copy t_copy transpose_copy permute_copy expand_copy
  split_copy split_with_sizes_copy unbind_copy unfold_copy view_as_real_copy view_as_complex_copy
]], moving("rearrange")))
rules:cost(define("slice_copy select_copy narrow_copy diagonal_copy as_strided_copy", function(op)
  local work = copy.whole(op, "rearrange")
  work.read = work.read or output(op).bytes
  return work
end))

rules:cost(define("tril(_) triu(_)", moving("copy")))
rules:cost(define("repeat tile", moving("tile")))
rules:cost(define("flip fliplr flipud", moving("reverse")))
rules:cost(define([[
  rot90 pixel_shuffle pixel_unshuffle channel_shuffle native_channel_shuffle im2col repeat_interleave diag diag_embed
  diagflat block_diag complex cartesian_prod combinations lu_unpack pad_sequence fft_fftshift fft_ifftshift
  slice_backward select_backward diagonal_backward
]], moving("rearrange")))

-- It makes one pass for each dim.
rules:cost(define("roll", function(op)
  local passes = {}
  for i = 1, #(arguments.integers(op, "dims") or { 0 }) do passes[i] = copy.whole(op, "rearrange") end
  local work = composite(passes)
  if work.family ~= "copy" then return work end
  work.read = product(#passes, output(op).bytes)
  work.written = work.read
  return work
end))

---@param axis integer? the argument `dim` by default
---@return fun(op: opcost.Op): opcost.Work
local function joining(axis)
  return function(op)
    local last = math.max((output(op).rank or 1) - 1, 0)
    local along = math.min(axis or arguments.integer(op, "dim", 0), last) -- `hstack` joins vectors along their one dim
    return copy.along(op, "concat", along, #op.inputs)
  end
end

rules:cost(define("cat concat concatenate stack", joining()))
rules:cost(define("vstack row_stack", joining(0)))
rules:cost(define("hstack column_stack", joining(1)))
rules:cost(define("dstack", joining(2)))

local PAD_MODES = { reflect = "reflect", replicate = "edge", circular = "wrap" }

---@param mode string? as the copy family names it; that of the argument `mode` by default
---@return fun(op: opcost.Op): opcost.Work
local function padding(mode)
  return function(op) return copy.whole(op, "pad", { mode = mode or PAD_MODES[op.attrs.mode] or "constant" }) end
end

rules:cost(define("pad constant_pad_nd", padding()))
rules:cost(define("reflection_pad1d reflection_pad2d reflection_pad3d", padding("reflect")))
rules:cost(define("replication_pad1d replication_pad2d replication_pad3d", padding("edge")))

return rules
