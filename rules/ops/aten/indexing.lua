-- Gathers and scatters.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local elementwise = require("families.elementwise")
local forms = require("ops.aten.common.forms")
local indexing = require("families.indexing")
local operands = require("families.operands")
local p = require("families.primitives")

local rules = api.new { dialect = "aten" }
local define, input, output = forms.define, arguments.input, arguments.output

local MASKS = { bool = true, uint8 = true }

rules:cost(define("embedding", function(op) return indexing.along(op, input(op, 1), 0, input(op, 2)) end))

rules:cost(define("index_select", function(op)
  return indexing.along(op, input(op, 1), arguments.integer(op, "dim", 0), input(op, 2))
end))

rules:cost(define("gather take take_along_dim", function(op)
  return indexing.gather(op, { table = input(op, 1), indices = input(op, 2) })
end))

-- It scales the rows that a lookup is about to read.
rules:cost(define("embedding_renorm(_)", function(op)
  local weight, indices = input(op, 1), input(op, 2)
  local row = weight:dim(-1)
  local access = { table = weight, indices = indices, axis = 0, row = row, in_place = forms.in_place(op) }
  access.elements = api.product(indices.elements, row)
  access.combine = p.scaled_add
  return indexing.scatter(op, access)
end))

-- Each bag is the sum, mean or maximum of its rows.
rules:cost(define("embedding_bag _embedding_bag _embedding_bag_forward_only", function(op)
  local weight, indices = input(op, 1), input(op, 2)
  local row = weight:dim(-1)
  return indexing.gather(op, {
    table = weight,
    indices = indices,
    axis = 0,
    row = row,
    elements = api.product(indices.elements, row),
    weight = arguments.optional(op, "per_sample_weights") and p.scaled_add or p.add,
  })
end))

---What `x[indices]` touches.
---@param op opcost.Op
---@return families.Access access
---@return integer? elements nil if a mask decides
local function indexed(op)
  local x = input(op, 1)
  local dims = x:dims()
  local access = { table = x }
  local given, masked = 0, false
  local positions = 1 -- that the indices name
  local whole = 1 -- elements of the dims that have None for an index
  local axis = 0 -- the first that no index has reached
  for _, index in ipairs(arguments.tensors(op, "indices")) do
    if index.absent then
      whole = api.product(whole, dims[axis + 1] or 1)
      axis = axis + 1
    else
      given = given + 1
      access.indices = access.indices or index
      access.axis = axis
      masked = masked or MASKS[index.dtype] == true
      positions = math.max(positions, index.elements)
      axis = axis + (MASKS[index.dtype] and index.rank or 1)
    end
  end
  if given ~= 1 or masked then access.axis = nil end
  access.row = operands.span(dims, axis + 1, #dims)
  if masked then return access, nil end
  return access, api.product(whole, positions, access.row)
end

rules:cost(define("index _unsafe_index", function(op) return indexing.gather(op, (indexed(op))) end))

---@param op opcost.Op
---@param access families.Access
---@param combines boolean? the old values take part
---@return opcost.Work
local function scatter(op, access, combines)
  access.in_place = forms.in_place(op)
  access.combine = combines and p.add or nil
  return indexing.scatter(op, access)
end

rules:cost(define("index_put(_) _unsafe_index_put _index_put_impl_", function(op)
  local access, elements = indexed(op)
  access.updates = arguments.tensor(op, "values")
  local fills_under_mask = not elements and access.updates.elements == 1
  if fills_under_mask then return elementwise(op, p.select) end
  access.elements = math.max(elements or 0, access.updates.elements)
  return scatter(op, access, op.attrs.accumulate)
end))

---A scatter of whole slices along `dim`.
---@param combines boolean
---@return fun(op: opcost.Op): opcost.Work
local function into_slices(combines)
  return function(op)
    local x, index, axis = input(op, 1), input(op, 2), arguments.integer(op, "dim", 0)
    local outer, _, row = operands.extents(x, axis)
    local access = { table = x, indices = index, axis = axis, row = row, updates = op:input(3) }
    access.elements = api.product(outer, index.elements, row)
    return scatter(op, access, combines)
  end
end

rules:cost(define("index_copy(_) index_fill(_)", into_slices(false)))
rules:cost(define("index_add(_) index_reduce(_)", into_slices(true)))

rules:cost(define("scatter(_) scatter_add(_) scatter_reduce(_) put(_)", function(op)
  local index = input(op, 2)
  local access = { table = input(op, 1), indices = index, updates = op:input(3), elements = index.elements }
  local combines = op.type:find("add") ~= nil or op.attrs.reduce ~= nil or op.attrs.accumulate
  return scatter(op, access, combines)
end))

-- What an assignment to a view becomes in a graph that has no mutation.
rules:cost(define("slice_scatter select_scatter diagonal_scatter as_strided_scatter", function(op)
  local updates = input(op, 2)
  local row = updates.rank == 0 and 1 or updates:dim(-1)
  return scatter(op, { table = input(op, 1), updates = updates, row = row, slice = true })
end))

rules:cost(define("fill_diagonal_", function(op)
  local x = input(op, 1)
  return scatter(op, { table = x, elements = math.min(x:dim(1), x:dim(-1)) })
end))

rules:cost(define("masked_scatter(_)", function(op) return elementwise(op, p.filter + p.select) end))

rules:cost(define("max_unpool2d max_unpool3d", function(op)
  return scatter(op, { table = output(op), updates = input(op, 1), indices = input(op, 2) })
end))

-- These add their first input into a new tensor of zeros.
rules:cost(define([[
  col2im unfold_backward
  reflection_pad1d_backward reflection_pad2d_backward reflection_pad3d_backward
  replication_pad1d_backward replication_pad2d_backward replication_pad3d_backward
]], function(op)
  local work = scatter(op, { table = output(op), updates = input(op, 1) })
  work.read = work.read or input(op, 1).bytes
  return work
end))

rules:cost(define([[
  embedding_backward embedding_dense_backward _embedding_bag_backward _embedding_bag_dense_backward
]], function(op)
  local gradient, indices = input(op, 1), input(op, 2)
  local row = gradient:dim(-1)
  local access = { table = output(op), updates = gradient, indices = indices, axis = 0, row = row }
  access.elements = api.product(indices.elements, row)
  return scatter(op, access, true)
end))

return rules
