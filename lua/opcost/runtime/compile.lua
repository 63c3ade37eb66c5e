-- Turns the text of a rule or device file into a function. The build uses it too, to compile the shipped files.
local checkpoints = require("opcost.runtime.checkpoints")

local BYTE_ORDER_MARK = "\239\187\191"
local HEAD = ("local _ENV, require, %s = ...; "):format(checkpoints.VARIABLE)

-- Lua names only the first byte of a character that is not ASCII. These come with text that is pasted.
local PASTED = { ["'<\\194>'"] = "a no-break space", ["'<\\226>'"] = "a curly quote or a dash" }

---@param problem string a syntax error
---@return string
local function explained(problem)
  local character = PASTED[problem:match("near (%S+)$")]
  if not character then return problem end
  return ("%s; that is %s, or another character that is not ASCII"):format(problem, character)
end

---@param text string
---@param label string
---@return function # it takes the file's globals, its `require` and `native.checkpoints`
return function(text, label)
  if text:sub(1, #BYTE_ORDER_MARK) == BYTE_ORDER_MARK then text = text:sub(#BYTE_ORDER_MARK + 1) end
  if text:find("^[\254\255][\254\255]") then error(label .. ": it is UTF-16; save it as UTF-8", 0) end
  if text:find("^\27") then error(label .. ": it is a compiled chunk; only Lua source is loaded", 0) end
  if text:find("\0", 1, true) then error(label .. ": it is a binary file, not Lua source", 0) end
  local chunk, problem = load(HEAD .. checkpoints.insert(text), "@" .. label, "t", {})
  if chunk then return chunk end
  local _, problem_as_written = load(HEAD .. text, "@" .. label, "t", {})
  error(explained(tostring(problem_as_written or problem)), 0)
end
