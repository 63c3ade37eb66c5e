-- Where each node is in its model's tree of modules.
local scopes = {}

scopes.TOP_LEVEL = "(top level)"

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

---The first `depth` parts of a scope, which is split at its slashes if it has any, and else at its dots.
---@param scope string
---@param depth integer
---@param separator? "/"|"."
---@return string[] parts
---@return "/"|"." separator
function scopes.split(scope, depth, separator)
  separator = separator or scope:find("/", 1, true) and "/" or "."
  local parts = {}
  for part in scope:gmatch("[^" .. separator .. "]+") do
    if #parts == depth then break end
    table.insert(parts, part)
  end
  return parts, separator
end

---The first `depth` parts of a node's scope: "encoder.layer" for "encoder.layer.0" and 2.
---A name's path is used where it holds the scope, since it also has the calls that lead to the node.
---@param name string
---@param scope? string
---@param depth integer
---@return string
function scopes.cut(name, scope, depth)
  local parts, separator
  if scope and not name_holds(name, scope) then
    parts, separator = scopes.split(scope, depth)
  else
    parts, separator = scopes.split(name:match("^(.*)/") or "", depth, "/")
  end
  if #parts == 0 then return scopes.TOP_LEVEL end
  return table.concat(parts, separator)
end

return scopes
