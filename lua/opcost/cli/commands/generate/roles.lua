-- What each open dim of a language model's inputs stands for, judged by its place and not by its name.
local lists = require("opcost.lists")

local roles = {}

---@alias opcost.Role "batch"|"new"|"cached"|"total" sequences; tokens of this run; tokens before it; those two together

---@class opcost.Roles
---@field tokens { name: string, shape: (integer|string)[] } the input that holds the tokens, or their embeddings
---@field dims { name: string, role: opcost.Role }[] the symbolic dims that the user has left open
---@field unnamed { name: string, shape: (integer|opcost.Role)[] }[] the inputs that have an open dim with no name
---@field rereads boolean it takes any number of tokens, and no cache

local LEAST_CACHE_RANK = 3

---@param input { shape: any }
---@return integer # 0 where it is not known
local function rank_of(input) return type(input.shape) == "table" and #input.shape or 0 end

---@param inputs table[]
---@param path string
---@return table
local function find_tokens(inputs, path)
  for _, input in ipairs(inputs) do
    if rank_of(input) == 2 or rank_of(input) == 3 then return input end
  end
  error(("%s: no input has the shape of tokens, [batch, length]"):format(path), 0)
end

---@param input table
---@param axis integer from 1
---@param tokens table
---@return opcost.Role
local function role_at(input, axis, tokens)
  if rank_of(input) == 1 then return "new" end -- positions
  if axis == 1 then return "batch" end
  if input == tokens then return "new" end
  if rank_of(input) >= LEAST_CACHE_RANK then return "cached" end
  return "total" -- a mask
end

---A name that several inputs share has the role of the surest: the tokens, then the caches, then the others.
---@param inputs table[]
---@param tokens table
---@return table[]
local function surest_first(inputs, tokens)
  local ordered, others = { tokens }, {}
  for _, input in ipairs(inputs) do
    if input ~= tokens then table.insert(rank_of(input) >= LEAST_CACHE_RANK and ordered or others, input) end
  end
  return lists.append(ordered, others)
end

---@param model opcost.Model with nothing bound
---@param path string
---@param given table<string, boolean> the dims and inputs that the user has set
---@return opcost.Roles
function roles.of(model, path, given)
  local info = model:info()
  local found = { tokens = find_tokens(info.inputs, path), dims = {}, unnamed = {} }
  local has_cache = false
  local is_open, role_of = {}, {}
  for _, name in ipairs(info.dims) do is_open[name] = not given[name] end
  for _, input in ipairs(surest_first(info.inputs, found.tokens)) do
    if input ~= found.tokens and rank_of(input) >= LEAST_CACHE_RANK then has_cache = true end
    local shape, has_unnamed = {}, false
    local open_rank = given[input.name] and 0 or rank_of(input) -- --input settles all its dims
    for axis = 1, open_rank do
      local dim = input.shape[axis]
      local role = role_of[dim] or role_at(input, axis, found.tokens)
      if is_open[dim] and not role_of[dim] then
        role_of[dim] = role
        table.insert(found.dims, { name = dim, role = role })
      end
      local is_fixed = math.type(dim) and dim >= 0
      shape[axis] = is_fixed and dim or role
      if dim == -1 then has_unnamed = true end
    end
    if has_unnamed then table.insert(found.unnamed, { name = input.name, shape = shape }) end
  end
  found.rereads = not has_cache and #roles.names(found, "new") > 0
  return found
end

---@param found opcost.Roles
---@param role opcost.Role
---@return string[] # the dims that have it, and the inputs that have it in an unnamed dim
function roles.names(found, role)
  local names = {}
  for _, dim in ipairs(found.dims) do
    if dim.role == role then table.insert(names, dim.name) end
  end
  for _, input in ipairs(found.unnamed) do
    for axis, dim in ipairs(input.shape) do
      if dim == role then table.insert(names, ("dim %d of %s"):format(axis - 1, input.name)) end
    end
  end
  return names
end

---@param model opcost.Model
---@param found opcost.Roles
---@param sizes { batch: integer, new: integer, cached: integer }
function roles.bind(model, found, sizes)
  local size_of = { batch = sizes.batch, new = sizes.new, cached = sizes.cached, total = sizes.new + sizes.cached }
  for _, dim in ipairs(found.dims) do model:bind_dim(dim.name, size_of[dim.role]) end
  for _, input in ipairs(found.unnamed) do
    local shape = {}
    for axis, dim in ipairs(input.shape) do shape[axis] = size_of[dim] or dim end
    model:set_input(input.name, shape)
  end
end

return roles
