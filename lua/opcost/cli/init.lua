-- The `opcost` command: picks a command's module, parses its arguments, and turns errors into an exit status.
local output = require("opcost.cli.output")
local usage = require("opcost.cli.usage")

local cli = {}

---A module of cli/commands. It is loaded only when it is asked for.
---@class opcost.Command
---@field usage string what follows the command's name in its usage line
---@field examples string[] command lines for `--help`
---@field define fun(parser: table) adds its arguments and options to an argparse parser
---@field run fun(args: table): opcost.Result? nil if it wrote its own output. It raises a string on bad input

---What a command found, before it has a format.
---@class opcost.Result
---@field write fun(out: opcost.Out, format: string)
---@field notes? string[] what a reader should distrust
---@field has_notes? table<string, boolean> the formats that show them. With the others they go to standard error
---@field failure? string the part of the work that failed. The result shows it too, so only the command exits with it
---@field check? fun() raises if the command fails although it has a result

local COMMANDS = {
  { "estimate", "what a model costs: FLOPs, bytes, time and memory" },
  { "ops", "what each op in a file of op records costs" },
  { "explain", "why one node costs what it does" },
  { "diff", "what changed between two models, rule sets, devices or saved reports" },
  { "sweep", "a model's cost over ranges of dims, devices and parameters" },
  { "generate", "a language model's time to its first token, and for each later one" },
  { "measure", "time ops on this machine, and fit a device to them; needs the Python package" },
  { "score", "how far the rules are from measured times" },
  { "fit", "fit the rules' parameters to measured times, and write a device" },
  { "records", "list ops to time on a device: a built-in sweep, or a model's" },
  { "devices", "list the devices, or show one" },
  { "rules", "list the rule sets, show their parameters, or find a model's ops that lack rules" },
  { "new", "write a starter rule file and its spec" },
}

local INTRODUCTION = [[
Usage: opcost COMMAND [options]

Estimates a model's FLOPs, memory and time on a device. A multiply-accumulate (MAC) counts as
two FLOPs. Other operations, such as those of activations, are added, whatever their dtype.

Commands:]]

local EXIT_BAD_INPUT, EXIT_BAD_USAGE = 1, 2

---@return string
local function overview()
  local lines = { INTRODUCTION }
  for _, command in ipairs(COMMANDS) do lines[#lines + 1] = ("  %-10s%s"):format(command[1], command[2]) end
  lines[#lines + 1] = [[

Example:
  opcost estimate resnet50.onnx --dim batch=8

`opcost COMMAND --help` gives a command's options, and `opcost --version` the release.
]]
  return table.concat(lines, "\n")
end

---@param name string
---@return string summary
local function summary_of(name)
  local names = { "--help", "--version" }
  for _, command in ipairs(COMMANDS) do
    if command[1] == name then return command[2] end
    names[#names + 1] = command[1]
  end
  return usage.fail(("unknown command '%s'%s"):format(name, require("opcost.suggest")(name, names)))
end

---@param result opcost.Result
---@param args table
local function deliver(result, args)
  output.to(args.output, function(out) result.write(out, args.format) end)
  if result.notes and not (result.has_notes or {})[args.format] then output.note(result.notes) end
  if result.failure then error(result.failure, 0) end
  if result.check then result.check() end
end

---@param words string[]
local function dispatch(words)
  local name = words[1]
  if name == "help" and words[2] then return dispatch { words[2], "--help" } end
  if name == "help" or name == "--help" or name == "-h" then return output.print(overview()) end
  if name == "--version" then return output.print("opcost " .. require("opcost").version .. "\n") end

  local summary = summary_of(name)
  local command = require("opcost.cli.commands." .. name) --[[@as opcost.Command]]
  local args, help = usage.parse(name, summary, command, table.move(words, 2, #words, 1, {}))
  if not args then return output.print(help) end
  output.check { args.output }
  local result = command.run(args)
  if result then deliver(result, args) end
end

---@param words string[] the command line, without the program's name
---@return integer status
function cli.main(words)
  if #words == 0 then
    io.stderr:write(overview())
    return EXIT_BAD_USAGE
  end
  local ok, problem = pcall(dispatch, words)
  if ok then return 0 end
  output.complain(tostring(problem))
  return usage.is_failure(problem) and EXIT_BAD_USAGE or EXIT_BAD_INPUT
end

return cli
