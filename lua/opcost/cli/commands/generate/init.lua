-- opcost generate: the time to a language model's first token, and for each later one.
local Figures = require("opcost.report.nodes.figures")
local Phase = require("opcost.cli.commands.generate.phase")
local lists = require("opcost.lists")
local notes = require("opcost.report.notes")
local notes_of_two = require("opcost.report.notes.of_two")
local options = require("opcost.cli.options")
local progress = require("opcost.cli.progress")
local range = require("opcost.report.range")
local report = require("opcost.report.generate")
local steps_of = require("opcost.cli.commands.generate.steps")
local usage = require("opcost.cli.usage")

local DEFAULT_PROMPT = 512
local DEFAULT_TOKENS = 128
local MOST_TOKENS = 1 << 30

---@alias opcost.GenerationSizes { batch: integer, prompt: integer, tokens: integer }

---@param args table
---@param prefill opcost.Phase
---@param step opcost.Phase
---@return opcost.GenerationSizes # from the options, or else from the graphs
local function sizes_of(args, prefill, step)
  local batch = args.batch or prefill:fixed_size("batch") or step:fixed_size("batch") or 1
  local prompt = args.prompt
  if not prompt and args.step then prompt = prefill:fixed_size("length") end
  prompt = prompt or DEFAULT_PROMPT
  local tokens = args.tokens or DEFAULT_TOKENS
  if tokens < 2 then usage.fail("--tokens: the first token comes from the prompt, so give at least 2") end
  if math.max(prompt, tokens) > MOST_TOKENS then usage.fail(("at most %d tokens can be given"):format(MOST_TOKENS)) end
  prefill:need_size("batch", batch)
  prefill:need_size("length", prompt)
  step:need_size("batch", batch)
  step:need_size("length", 1)
  return { batch = batch, prompt = prompt, tokens = tokens }
end

---@param step opcost.Phase
---@param sizes opcost.GenerationSizes
---@param quiet? boolean
---@return opcost.Step[]
---@return string[] notes on the last of them
local function estimate_steps(step, sizes, quiet)
  local steps = steps_of(sizes.prompt, sizes.tokens - 1)
  local function estimate(index)
    local cached = steps[index].cached
    if step.roles.rereads then return step:estimate { batch = sizes.batch, new = cached + 1, cached = 0 } end
    return step:estimate { batch = sizes.batch, new = 1, cached = cached }
  end
  local function totals_of(index)
    local estimated <close> = estimate(index)
    return estimated:summary().totals
  end
  local last <close> = estimate(#steps)
  local last_notes = notes.of(Figures.of(last), step)
  steps[#steps].totals = last:summary().totals
  for index, totals in ipairs(progress.run(#steps - 1, totals_of, quiet)) do steps[index].totals = totals end
  return steps, last_notes
end

---@param args table
---@return opcost.Generation
local function generate(args)
  local engine = options.new_engine(args)
  local prefill, step = Phase.open(engine, args)
  local sizes = sizes_of(args, prefill, step)
  local first <close> = prefill:estimate { batch = sizes.batch, new = sizes.prompt, cached = 0 }
  local summary = first:summary()
  if summary.unitless then usage.fail("these rules give no times") end
  local prefill_notes = notes.of(Figures.of(first), prefill)
  local steps, step_notes = estimate_steps(step, sizes, args.quiet)

  local assumptions = lists.distinct { prefill:roles_note(), step:roles_note(), step:cache_note() }
  local doubts = notes_of_two({ label = "Prompt", notes = prefill_notes }, { label = "Steps", notes = step_notes })
  return {
    models = { prefill.path, args.step },
    device = summary.device,
    rules = summary.rules,
    rewrites = summary.rewrites,
    memory_bytes = engine:device().memory_bytes,
    batch = sizes.batch,
    prompt = sizes.prompt,
    tokens = sizes.tokens,
    prefill = summary.totals,
    steps = steps,
    has_ranges = range.is_shown(summary),
    notes = lists.joined(assumptions, doubts),
  }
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
      options.add_count(parser, "--prompt", ("The tokens in a prompt (default: %d)."):format(DEFAULT_PROMPT)),
      options.add_count(parser, "--tokens", ("The tokens to make (default: %d)."):format(DEFAULT_TOKENS)),
      options.add_count(parser, "--batch", "The sequences at a time (default: 1)."))
    options.add_engine(parser)
    options.add_model(parser)
    options.add_output(parser, { "table", "json", "csv" })
    options.add_quiet(parser)
  end,

  run = function(args)
    local generation = generate(args)
    return {
      write = function(out, format) report[format](out, generation) end,
      notes = generation.notes,
      has_notes = { table = true, json = true },
    }
  end,
}
