-- Where each node is in its model's tree of modules.
local scopes = {}

local TOP_LEVEL = "(top level)"

---Whether the path in a node's name holds its scope, as "/block/block.0/MatMul" holds "block.0".
---@param name string
---@param scope string
---@return boolean
local function name_holds(name, scope)
  local path = name:match("^(.*)/")
  if not path then return false end
  for part in scope:gmatch("[^./]+") do
    if not path:find(part, 1, true) then return false end
  end
  return true
end

---A name's path is used where it holds the scope, since it also has the calls that lead to the node.
---@param name string
---@param scope? string
---@return string path
---@return "/"|"." separator of its parts
local function path_of(name, scope)
  if not scope or name_holds(name, scope) then return name:match("^(.*)/") or "", "/" end
  if scope:find("/", 1, true) then return scope, "/" end
  return scope, "."
end

---The first `depth` parts of a node's scope: "encoder.layer" for "encoder.layer.0" and 2.
---@param name string
---@param scope? string
---@param depth integer
---@return string
function scopes.cut(name, scope, depth)
  local path, separator = path_of(name, scope)
  local parts = {}
  for part in path:gmatch("[^" .. separator .. "]+") do
    if #parts == depth then break end
    table.insert(parts, part)
  end
  if #parts == 0 then return TOP_LEVEL end
  return table.concat(parts, separator)
end

---What must go before a node's name to make it a path through its scope: "encoder/layer/0/", or "".
---@param name string
---@param scope? string
---@return string
function scopes.prefix(name, scope)
  if not scope or name_holds(name, scope) then return "" end
  local path, separator = path_of(name, scope)
  return path:gsub("%" .. separator, "/") .. "/"
end

return scopes
