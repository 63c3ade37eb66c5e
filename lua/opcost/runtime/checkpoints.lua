-- Puts a checkpoint wherever Lua source could go round for ever: in each loop and function, and before each `goto`.
-- src/script/loop_guard.c says how they stop a rule. Every line keeps its number.
local checkpoints = {}

---The variable that holds a file's place in the ring of checkpoints.
checkpoints.VARIABLE = "_checkpoint_"

local CHECKPOINT = (" %s = %s.next; "):format(checkpoints.VARIABLE, checkpoints.VARIABLE)
local KEYWORDS = { ["do"] = "do" .. CHECKPOINT, ["repeat"] = "repeat" .. CHECKPOINT, ["goto"] = CHECKPOINT .. "goto" }
local FUNCTION_HEAD = "%f[%w_]function%f[^%w_][^)]*%)"
local PLACEHOLDER = "\0" -- of a string; source text has no such byte

---@param text string
---@param at integer
---@return integer? # where the long bracket that opens there closes; nil if none opens
local function end_of_long_bracket(text, at)
  local level = text:match("^%[(=*)%[", at)
  if not level then return nil end
  local _, last = text:find("]" .. level .. "]", at, true)
  return last or #text
end

---@param text string
---@param at integer of the opening quote
---@return integer
local function end_of_quote(text, at)
  local quote_or_escape = "[\\" .. text:sub(at, at) .. "]"
  local found = text:find(quote_or_escape, at + 1)
  while found and text:sub(found, found) == "\\" do
    found = text:find(quote_or_escape, found + 2)
  end
  return found or #text
end

---@param text string
---@param at integer
---@return integer? # where the string or the comment that starts there ends; nil if none starts
local function end_of_string_or_comment(text, at)
  if text:find("^[\"']", at) then return end_of_quote(text, at) end
  if not text:find("^%-%-", at) then return end_of_long_bracket(text, at) end
  return end_of_long_bracket(text, at + 2) or select(2, text:find("^[^\r\n]*", at))
end

---@param text string
---@return string code with blank comments, and a placeholder for each string
---@return string[] strings
local function separate_code(text)
  local pieces, strings = {}, {}
  local start = 1
  local at = text:find("[\"'[-]")
  while at do
    local last = end_of_string_or_comment(text, at)
    if last then
      local skipped = text:sub(at, last)
      pieces[#pieces + 1] = text:sub(start, at - 1)
      if skipped:find("^%-") then
        pieces[#pieces + 1] = skipped:gsub("[^\r\n]+", " ")
      else
        pieces[#pieces + 1] = PLACEHOLDER
        strings[#strings + 1] = skipped
      end
      start = last + 1
    end
    at = text:find("[\"'[-]", (last or at) + 1)
  end
  pieces[#pieces + 1] = text:sub(start)
  return table.concat(pieces), strings
end

---@param text string Lua source
---@return string
function checkpoints.insert(text)
  local code, strings = separate_code(text)
  code = code:gsub("[%w_]+", KEYWORDS)
  code = code:gsub(FUNCTION_HEAD, "%0" .. CHECKPOINT)
  local count = 0
  local function next_string()
    count = count + 1
    return strings[count]
  end
  return (code:gsub(PLACEHOLDER, next_string))
end

return checkpoints
