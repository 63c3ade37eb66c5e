-- opcost generate: the time to a language model's first token, and for each later one.
local Figures = require("opcost.report.nodes.figures")
local generation_report = require("opcost.report.generate")
local json = require("opcost.json")
local models = require("opcost.cli.models")
local notes = require("opcost.report.notes")
local options = require("opcost.cli.options")
local progress = require("opcost.cli.progress")
local range = require("opcost.report.range")
local roles = require("opcost.cli.commands.generate.roles")
local steps_of = require("opcost.cli.commands.generate.steps")
local usage = require("opcost.cli.usage")
local words = require("opcost.report.words")

local DEFAULT_PROMPT, DEFAULT_TOKENS = 512, 128
local MOST_TOKENS = 1 << 30

local ROLES = {
  { "batch", "the batch" }, { "new", "the count of new tokens" }, { "cached", "the cache's length" },
  { "total", "the count of cached and new tokens" },
}

---@class opcost.Phase: opcost.Subject
---@field path string
---@field roles opcost.Roles

---@param model opcost.Model
---@param name string
---@return boolean
local function has_input(model, name)
  for _, input in ipairs(model:info().inputs) do
    if input.name == name then return true end
  end
  return false
end

---@param args table
---@param model opcost.Model
---@param other opcost.Model
---@return table # the arguments, less any --input or --value of an input that only the other graph has
local function args_for(args, model, other)
  local own = setmetatable({ input = {}, value = {} }, { __index = args })
  for _, option in ipairs { "input", "value" } do
    for _, setting in ipairs(args[option]) do
      local is_others = has_input(other, setting.name) and not has_input(model, setting.name)
      if not is_others then table.insert(own[option], setting) end
    end
  end
  return own
end

---@param engine opcost.Engine
---@param args table
---@return opcost.Phase prefill
---@return opcost.Phase step
local function open(engine, args)
  local given, phases, both = {}, {}, {}
  for _, dim in ipairs(args.dim) do given[dim.name] = true end
  for _, input in ipairs(args.input) do given[input.name] = true end
  for i, path in ipairs { args.prefill, args.step } do
    both[i] = models.read(engine, path, args)
    phases[i] = { engine = engine, model = both[i], path = path, roles = roles.of(both[i], path, given) }
  end
  for i, model in ipairs(both) do models.bind(model, args_for(args, model, both[#both + 1 - i]), both) end
  return phases[1], phases[2] or phases[1]
end

---@param phase opcost.Phase
---@param axis integer of its tokens
---@param args table
---@return integer? # the size, if the file or --dim has fixed it
local function fixed_size(phase, axis, args)
  local shape = phase.roles.tokens.shape
  for _, input in ipairs(args.input) do
    if input.name == phase.roles.tokens.name then shape = input.value end
  end
  local size = shape[axis]
  for _, dim in ipairs(args.dim) do
    if dim.name == size then size = dim.value end
  end
  return math.type(size) and size >= 0 and size --[[@as integer]] or nil
end

---@param phase opcost.Phase
---@param axis integer of its tokens
---@param size integer
---@param args table
local function need_size(phase, axis, size, args)
  local fixed = fixed_size(phase, axis, args)
  if not fixed or fixed == size then return end
  local what = axis == 1 and "a batch of" or "a length of"
  local advice = args.step and "" or "; give a prefill graph and a step graph"
  local message = "%s: %s has %s %d, where %d is needed%s"
  error(message:format(phase.path, phase.roles.tokens.name, what, fixed, size, advice), 0)
end

---@param phase opcost.Phase
---@return string
local function roles_note(phase)
  local parts = {}
  for _, role in ipairs(ROLES) do
    local names = roles.names(phase.roles, role[1])
    if #names > 0 then table.insert(parts, ("%s is %s"):format(role[2], words.some_of(names))) end
  end
  if #parts == 0 then return ("%s has no open dims."):format(phase.path) end
  return ("Assumed of %s: %s. --dim sets a dim otherwise."):format(phase.path, table.concat(parts, "; "))
end

---@param step opcost.Phase
---@return string?
local function cache_note(step)
  if step.roles.rereads then return step.path .. " takes no cache, so each step reads the whole sequence again." end
  if #roles.names(step.roles, "cached") > 0 then return nil end
  return ("%s has no cache of open length, so every step costs the same."):format(step.path)
end

---@param phase opcost.Phase
---@param sizes { batch: integer, new: integer, cached: integer }
---@return opcost.Report
local function estimate(phase, sizes)
  roles.bind(phase.model, phase.roles, sizes)
  return phase.model:estimate()
end

---@param generation opcost.Generation
---@param more string[]
local function add_notes(generation, more)
  table.move(more, 1, #more, #generation.notes + 1, generation.notes)
  generation.notes = words.distinct(generation.notes)
end

---@param generation opcost.Generation gets its steps
---@param step opcost.Phase
---@param quiet? boolean
local function add_steps(generation, step, quiet)
  local steps = steps_of(generation.prompt, generation.tokens - 1)
  local function sizes_at(index)
    local cached = steps[index].cached
    if step.roles.rereads then return { batch = generation.batch, new = cached + 1, cached = 0 } end
    return { batch = generation.batch, new = 1, cached = cached }
  end
  local last <close> = estimate(step, sizes_at(#steps))
  steps[#steps].totals = last:summary().totals
  add_notes(generation, notes.of(Figures.of(last), step))
  local function job(index)
    local report <close> = estimate(step, sizes_at(index))
    return json.encode(report:summary().totals)
  end
  for index, text in ipairs(progress.run(#steps - 1, job, quiet)) do steps[index].totals = json.decode(text) end
  generation.steps = steps
end

---@param args table
---@return opcost.Generation
local function generate(args)
  local engine = options.new_engine(args)
  local prefill, step = open(engine, args)
  local batch = args.batch or fixed_size(prefill, 1, args) or fixed_size(step, 1, args) or 1
  local prompt = args.prompt or args.step and fixed_size(prefill, 2, args) or DEFAULT_PROMPT
  local tokens = args.tokens or DEFAULT_TOKENS
  if tokens < 2 then usage.fail("--tokens: the first token comes from the prompt, so give at least 2") end
  if math.max(prompt, tokens) > MOST_TOKENS then usage.fail(("at most %d tokens can be given"):format(MOST_TOKENS)) end
  need_size(prefill, 1, batch, args)
  need_size(prefill, 2, prompt, args)
  need_size(step, 1, batch, args)
  need_size(step, 2, 1, args)

  local first <close> = estimate(prefill, { batch = batch, new = prompt, cached = 0 })
  local summary = first:summary()
  if summary.unitless then usage.fail("these rules give no times") end
  local generation = {
    models = { prefill.path, args.step }, device = summary.device, rules = summary.rules, rewrites = summary.rewrites,
    memory_bytes = engine:device().memory_bytes, batch = batch, prompt = prompt, tokens = tokens,
    prefill = summary.totals, has_ranges = range.is_shown(summary), notes = { roles_note(prefill) },
  }
  add_notes(generation, { roles_note(step), cache_note(step) })
  add_notes(generation, notes.of(Figures.of(first), prefill))
  add_steps(generation, step, args.quiet)
  return generation
end

---@type opcost.Command
return {
  usage = "PREFILL [STEP] [options]",
  examples = {
    "opcost generate llama.pt2 llama_step.onnx --prompt 1024 --tokens 256 --batch 8",
    "opcost generate decoder_with_cache.onnx --precision int4 --device l4",
  },

  define = function(parser)
    parser:argument("prefill", "The graph that reads the whole prompt.")
    parser:argument("step", "The graph that makes one token from a cache (default: the same graph)."):args("?")
    parser:group("Generation",
      parser:option("--prompt", "The tokens in a prompt (default: 512)."):argname("N"):convert(usage.count("--prompt")),
      parser:option("--tokens", "The tokens to make (default: 128)."):argname("N"):convert(usage.count("--tokens")),
      parser:option("--batch", "The sequences at a time (default: 1)."):argname("N"):convert(usage.count("--batch")))
    options.add_engine(parser)
    options.add_model(parser)
    options.add_output(parser, { "table", "json", "csv" })
    parser:flag("-q --quiet", "Show no progress.")
  end,

  run = function(args)
    local generation = generate(args)
    return {
      write = function(out, format) generation_report[format](out, generation) end,
      notes = generation.notes,
      has_notes = { table = true, json = true },
    }
  end,
}
