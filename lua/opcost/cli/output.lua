-- Where a command's results and messages go. Every write is checked, and a file is replaced whole or not at all.
local system = require("opcost.system")

local output = {}

-- A reader that has had enough, as `head` does, ends the command with no message.
local EPIPE = 32 -- errno.h

---@class opcost.Out
---@field write fun(...: string|number) raises if the write fails
---@field color boolean whether it is a terminal that wants colour

---@param file file*
---@return boolean
local function wants_color(file)
  local no_color = os.getenv("NO_COLOR") or ""
  if no_color ~= "" or os.getenv("TERM") == "dumb" then return false end
  return system.is_terminal(file)
end

---@param file file*
---@param name string
---@param produce fun(out: opcost.Out)
local function write_to(file, name, produce)
  local function check(ok, reason, code)
    if ok then return end
    if code == EPIPE then error("", 0) end
    error(("cannot write to %s: %s"):format(name, reason), 0)
  end
  produce { color = wants_color(file), write = function(...) check(file:write(...)) end }
  check(file:flush())
end

---@param path? string a file; standard output if nil or "-"
---@param produce fun(out: opcost.Out)
function output.to(path, produce)
  if not path or path == "-" then return write_to(io.stdout, "standard output", produce) end
  system.replace_file(path, function(file) write_to(file, path, produce) end)
end

---Refuses, before any long work, a path that cannot be written, and two that are one file.
---@param paths table<integer, string?>
function output.check(paths)
  local replaced = {}
  for _, path in pairs(paths) do
    local target = path ~= "-" and system.check_writable(path)
    if target and replaced[target] then
      require("opcost.cli.usage").fail(path .. " is named for two outputs; give each its own file")
    end
    if target then replaced[target] = true end
  end
end

---Refuses to write over a file that the command reads.
---@param path? string
---@param inputs string[] in which "-" is standard input
function output.protect_inputs(path, inputs)
  if not path or path == "-" then return end
  local files = require("opcost.cli.files")
  if files.kind(path) ~= "file" then return end
  for _, input in ipairs(inputs) do
    if files.same(files.source(input), path) then
      require("opcost.cli.usage").fail(path .. " is an input of this command; write to another file")
    end
  end
end

---@param text string
function output.print(text)
  output.to(nil, function(out) out.write(text) end)
end

---Writes a message to standard error. It may quote a model's names, so control characters are escaped.
---@param message string
function output.complain(message)
  if message == "" then return end
  io.stderr:write("opcost: ", (message:gsub("[^\n]+", require("opcost.report.text").printable)), "\n")
end

---For a format that has no place for notes.
---@param notes string[]
function output.note(notes)
  for _, note in ipairs(notes) do output.complain(require("opcost.report.text").printable(note)) end
end

return output
