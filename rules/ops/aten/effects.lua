-- Checks, numbers that go to the host, the ends of a vmap, and the wrappers of custom ops that have effects.
local arguments = require("ops.aten.common.arguments")
local forms = require("ops.aten.common.forms")
local free = require("families.free")

local rules = require("opcost.rules").new { dialect = "aten" }

rules:cost(forms.define([[
  item _local_scalar_dense is_nonzero _shape_as_tensor sym_is_contiguous _assert_async _functional_assert_async
  _linalg_check_errors _print
]], free.shape))

-- The steps into and out of torch.vmap. Between them the file has the sizes of one sample.
rules:cost("torch:_functorch", function(op)
  local work = free.view(op)
  if op:input(1) then
    work.inaccurate = "ops under vmap count for one sample; export with run_decompositions({}) to count them all"
  end
  return work
end)

local UNKNOWN_WORK = "no cost rule" -- the reason that lists an op as lacking one

-- The results end with the tensors that the custom op overwrites.
rules:cost("higher_order:auto_functionalized_v2", function(op)
  local bases, targets = arguments.tensors(op, "_all_bases"), {}
  for i, base in ipairs(bases) do targets[#op.outputs - #bases + i] = base.position end
  return forms.overwriting({ inaccurate = UNKNOWN_WORK }, op, targets)
end)

-- Its first argument is a token that keeps the effects in order, and its second is the op.
rules:cost("higher_order:with_effects", function(op)
  local name = tostring(op.attrs.arg2)
  if name:find("%.aten%._print%.") or name:find("%.aten%._linalg_check_errors%.") then return free.shape() end
  return { inaccurate = UNKNOWN_WORK }
end)

return rules
