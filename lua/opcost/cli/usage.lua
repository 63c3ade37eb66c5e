-- Parsing a command's arguments, its help, and errors of usage.
local usage = {}

local Failure = { __tostring = function(failure) return failure.message end }

---Stops the command with exit status 2.
---@param message string
---@return any never
function usage.fail(message)
  error(setmetatable({ message = message }, Failure))
end

---@param problem any what was raised
---@return boolean
function usage.is_failure(problem)
  return getmetatable(problem) == Failure
end

---An argparse converter that accepts one of some words.
---@param what string
---@param words string[]
---@return fun(word: string): string?, string?
function usage.one_of(what, words)
  return function(word)
    for _, known in ipairs(words) do
      if word:lower() == known then return known end
    end
    local hint = require("opcost.suggest")(word, words)
    return nil, ("unknown %s '%s'%s; there are %s"):format(what, word, hint, table.concat(words, ", "))
  end
end

---An argparse converter.
---@param option string
---@param expected string what it takes, for the message
---@param parse fun(word: string): any nil if the word is no such thing
---@return fun(word: string): any, string?
function usage.converter(option, expected, parse)
  return function(word)
    local value = parse(word)
    if value then return value end
    return nil, ("%s: expected %s, got '%s'"):format(option, expected, word)
  end
end

---argparse's own hint reaches one letter away only, and takes a line to itself.
---@param parser table
---@param message string
---@return string
local function with_hint(parser, message)
  local unknown = message:match("^unknown option '(.-)'")
  if not unknown then return message end
  local options = {}
  for option in parser:get_help():gmatch("%-%-%l[%l-]*") do options[#options + 1] = option end
  return ("unknown option '%s'%s"):format(unknown, require("opcost.suggest")(unknown, options))
end

---@param name string
---@param summary string
---@param command opcost.Command
---@param words string[]
---@return table? args
---@return string help in place of the arguments, if it was asked for
function usage.parse(name, summary, command, words)
  local parser = require("argparse")("opcost " .. name)
    :usage(("Usage: opcost %s %s"):format(name, command.usage))
    :description(summary:gsub("^%l", string.upper) .. ".")
    :epilog("Examples:\n   " .. table.concat(command.examples, "\n   "))
    :add_help(false):help_max_width(100):help_description_margin(28)
  command.define(parser)
  local wants_help = false
  parser:flag("-h --help", "Show this help."):action(function() wants_help = true end)

  local ok, result = parser:pparse(words)
  if wants_help then return nil, parser:get_help() .. "\n" end
  if not ok then usage.fail(("%s\nTry 'opcost %s --help'."):format(with_hint(parser, result), name)) end
  return result, ""
end

return usage
