-- Runs one command for a host in the same process, such as the Python package, and keeps its result so that the host
-- can ask for it in several formats. Every method takes strings and returns one.
local Figures = require("opcost.report.nodes.figures")
local argparse = require("argparse")
local json = require("opcost.json")
local models = require("opcost.cli.models")
local notes = require("opcost.report.notes")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local reporting = require("opcost.cli.reporting")
local rows = require("opcost.report.nodes.rows")
local selection = require("opcost.report.nodes.selection")
local system = require("opcost.system")
local usage = require("opcost.cli.usage")

local DONE, BAD_INPUT, BAD_USAGE = 0, 1, 2 -- the command's exit statuses

---@class opcost.Session
---@field held table<string, string> models in memory, by name
---@field command string
---@field words string[]
---@field result opcost.Result? of any command but `estimate`
---@field engine opcost.Engine
---@field model opcost.Model
---@field model_path string
---@field report opcost.Report
local Session = {}
Session.__index = Session

---@param count integer
---@param job fun(index: integer): string
---@return string[]
local function run_in_turn(count, job)
  local results = {}
  for i = 1, count do results[i] = job(i) end
  return results
end

---@param command string or "listing", for the options that choose what a report lists
---@return table # an argparse parser
local function parser_of(command)
  local parser = argparse(command):add_help(false)
  if command == "listing" then
    reporting.add_options(parser)
  else
    require("opcost.cli.commands." .. command).define(parser)
  end
  return parser
end

---@param command string
---@param words string[]
---@return table args
local function parse(command, words)
  local ok, args = parser_of(command):pparse(words)
  if not ok then usage.fail(args) end
  return args
end

---@param path? string
---@param produce fun(out: opcost.Out)
---@return string # the text, unless it went to the file
local function write_to(path, produce)
  if path then
    output.to(path, produce)
    return ""
  end
  local parts = {}
  local function write(...) table.insert(parts, table.concat { ... }) end
  produce { color = false, write = write }
  return table.concat(parts)
end

---A result is saved later than the command ran, so the files that its command line names are protected again.
---@param path? string
---@param words string[]
local function protect_named_files(path, words)
  if not path then return end
  local named = {}
  for i, word in ipairs(words) do named[i] = word:match("^%-%-[%l-]+=(.*)$") or word end
  output.protect_inputs(path, named)
end

---A host has threads and may be very large, so from here on this Lua state forks no workers.
---@return opcost.Session
function Session.new()
  system.parallel = run_in_turn ---@diagnostic disable-line: duplicate-set-field
  return setmetatable({ held = {} }, Session)
end

---@param method string
---@param ... string
---@return integer status
---@return string # the result, or the error's message
function Session:call(method, ...)
  local ok, result = pcall(self[method], self, ...)
  if ok then return DONE, result or "" end
  if usage.is_failure(result) then return BAD_USAGE, tostring(result) end
  return BAD_INPUT, tostring(result)
end

---@return string
function Session.version() return require("opcost").version end

---@param command string
---@return string # JSON: for each option, "flag", "once" or "repeated"
function Session.options(_, command)
  local kinds = {}
  for _, option in ipairs(parser_of(command)._options) do
    local kind = "once"
    if option._maxcount > 1 then kind = "repeated" end
    if option._maxargs == 0 then kind = "flag" end
    for _, alias in ipairs(option._aliases) do kinds[alias] = kind end
  end
  return json.encode(kinds)
end

---@param command string one that the host runs itself
---@param ... string its command line
---@return string # JSON: the values of its options
function Session.arguments(_, command, ...)
  return json.encode(parse(command, { ... }))
end

---Lets a command read these bytes where it is given this name for a model.
---@param name string
---@param bytes string
function Session:hold(name, bytes) self.held[name] = bytes end

---@param command string
---@param words string[]
---@return table args
function Session:parse_with_held(command, words)
  local args = parse(command, words)
  args.held = self.held
  return args
end

---@param command string
---@param ... string its command line
---@return string? # JSON: the result's notes and failure; nil if the command wrote its own output
function Session:run(command, ...)
  self.command, self.words = command, { ... }
  self.result = require("opcost.cli.commands." .. command).run(self:parse_with_held(command, self.words))
  if not self.result then return nil end
  if self.result.check then self.result.check() end
  return json.encode { notes = self.result.notes or {}, failure = self.result.failure }
end

---@param ... string --format and --output
---@return string
function Session:write(...)
  local asked = { ... }
  local words = table.move(self.words, 1, #self.words, #asked + 1, asked)
  local args = parse(self.command, words)
  local path = self.command ~= "fit" and args.output or nil -- the output of a fit is its device
  protect_named_files(path, self.words)
  return write_to(path, function(out) self.result.write(out, args.format) end)
end

---@param ... string the command line of `estimate`
---@return string # JSON: the report without its nodes
function Session:estimate(...)
  self.words = { ... }
  local args = self:parse_with_held("estimate", self.words)
  self.model_path = args.model
  reporting.check(args)
  self.engine = options.new_engine(args)
  self.model = models.open(self.engine, args.model, args)
  self.report = self.model:estimate()
  return json.encode(self.report:summary())
end

---@param words string[] listing options
---@return opcost.View, table args
function Session:view(words)
  local args = parse("listing", words)
  reporting.check(args)
  return reporting.view(self.engine, self.model, args), args
end

---@param ... string listing options, --format and --output
---@return string
function Session:write_report(...)
  local view, args = self:view { ... }
  protect_named_files(args.output, self.words)
  if args.output then output.protect_inputs(args.output, self.engine:files()) end
  if not self.held[self.model_path] then models.protect_files(args.output, self.model_path, self.model) end
  local format = require("opcost.report.estimate." .. args.format) --[[@as opcost.Format]]
  return write_to(args.output, function(out) format(out, self.report, view) end)
end

---@param ... string listing options
---@return string # JSON
function Session:groups(...)
  local choice = self:view({ ... }).choice
  local figures = Figures.of(self.report)
  return json.encode(rows.groups(figures, selection.nodes(self.report, figures, choice), choice))
end

---@return string # JSON
function Session:notes()
  return json.encode(notes.of(Figures.of(self.report), (self:view {})))
end

---@param node string
---@param format string
---@return string
function Session:explain(node, format)
  local result = require("opcost.cli.commands.explain").explain(self.report, node, self.report:summary().model)
  return write_to(nil, function(out) result.write(out, format) end)
end

return Session
