-- Sorts measurements into groups, and gives each group's error.
local groups = {}

groups.KINDS = { "op type", "kernel", "model" }

-- Below this time a kernel's fixed costs decide most of it, and above it the kernel's rates do.
local SHORT_NS = 10000

local function precision_of(row)
  local dtype = row.inputs[1].dtype
  if dtype == "float32" and row.tf32 then return "tf32" end
  if dtype == "float16" or dtype == "bfloat16" then return "16-bit" end
  return dtype
end

---A library has many kernels of one design. Their names differ only from the first digit on.
local function design_of(kernel)
  return (kernel:gsub("%d.*", "*"))
end

---A parameter of one kernel hardly moves the mean of its op type, so there are groups by the kernels that ran too.
local function kernel_groups(sample)
  local row = sample.row
  local length = sample.measured_ns > SHORT_NS and "long" or "short"
  local names = {}
  for _, kernel in ipairs(row.kernels) do
    names[("%s %s %s %s"):format(row.op, precision_of(row), length, design_of(kernel))] = true
  end
  return names
end

local function add_member(members, name, index)
  members[name] = members[name] or {}
  table.insert(members[name], index)
end

---By kind and then by name, the indices of the samples in each group.
function groups.of(samples)
  local members = { ["op type"] = {}, kernel = {}, model = {} }
  for index, sample in ipairs(samples) do
    if sample.row.model then
      add_member(members.model, sample.row.model, index)
    else
      add_member(members["op type"], sample.row.op, index)
      for name in pairs(kernel_groups(sample)) do add_member(members.kernel, name, index) end
    end
  end
  return members
end

---In percent: `error` is the mean of |predicted / measured - 1|, and `bias` the size of the mean with the signs kept.
function groups.figures(indices, samples, times)
  local sizes = 0
  local signed = 0
  for _, index in ipairs(indices) do
    local relative = times[index] / samples[index].measured_ns - 1
    sizes = sizes + math.abs(relative)
    signed = signed + relative
  end
  return { error = 100 * sizes / #indices, bias = 100 * math.abs(signed) / #indices }
end

return groups
