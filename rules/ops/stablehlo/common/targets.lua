-- The custom calls that JAX and XLA themselves make, by their targets.
local elementwise = require("families.elementwise")
local fail = require("shapes.fail")
local free = require("families.free")
local matrices = require("ops.stablehlo.common.matrices")
local operands = require("ops.stablehlo.common.operands")
local p = require("families.primitives")
local pools = require("ops.stablehlo.common.pools")
local random = require("ops.stablehlo.common.random")
local reduction = require("families.reduction")
local scalars = require("ops.stablehlo.common.scalars")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")
local FACTORS = require("families.algorithms").FACTORS

local input, typed = operands.input, operands.typed

---@class stablehlo.Target
---@field shape? fun(op: opcost.Op): ... by default, the results are as declared
---@field cost fun(op: opcost.Op): opcost.Work

---@param op opcost.Op
---@return table
local function settings_of(op)
  local settings = op.attrs["mhlo.backend_config"] or op.attrs["mhlo.attributes"] or op.attrs.backend_config
  return type(settings) == "table" and settings or {}
end

---JAX's test of the sizes that an export is called with. Its message has the places {0}, {1} and so on for them.
---@param op opcost.Op
local function check_shapes(op)
  if tensors.truth(op:input(1)) ~= false then return end
  local message = tostring(op.attrs.error_message):gsub("{(%d+)}", function(place)
    return tensors.number(op.inputs[tonumber(place) + 2]) or "?"
  end)
  fail("%s", (message:gsub("%s*Please see.*", "")))
end

---@type stablehlo.Target
local SAME_TENSORS = {
  shape = function(op) return tensors.unpack(op.inputs) end,
  cost = free.views,
}

---The edge of a manual computation, as older versions of JAX write it.
---@type stablehlo.Target
local OTHER_SHARE = { cost = free.views }

---@param axis_of fun(op: opcost.Op): integer
---@param k_of fun(op: opcost.Op): shapes.Element?
---@return stablehlo.Target
local function top_k(axis_of, k_of)
  local function shape(op)
    local dims = operands.shape(op, 1)
    local kept = shapes.with(dims, shapes.axis(axis_of(op), #dims), values.to_dim(k_of(op) or values.UNKNOWN))
    return typed(op, kept), { dtype = operands.declared(op, 2).dtype, shape = kept }
  end
  return { shape = shape, cost = function(op) return reduction.top(op, axis_of(op)) end }
end

local function last_axis() return -1 end
local function stated_axis(op) return settings_of(op).reduction_dim or -1 end
local function last_input(op) return values.scalar(input(op, #op.inputs)) end

---The inputs end in the window's sizes, strides, two dilations and padding.
---@param op opcost.Op
---@return shapes.Element[] sizes, stablehlo.Window window
local function stated_window(op)
  local rank, last = #input(op, 1):dims(), #op.inputs
  return operands.elements(op, last - 4, rank), {
    strides = operands.elements(op, last - 3, rank),
    input_dilations = operands.elements(op, last - 2, rank),
    dilations = operands.elements(op, last - 1, rank),
    padding = operands.elements(op, last, 2 * rank),
  }
end

---@type table<string, stablehlo.Target>
local BY_NAME = {
  shape_assertion = { shape = check_shapes, cost = free.shape },
  Sharding = SAME_TENSORS,
  LayoutConstraint = SAME_TENSORS,
  annotate_device_placement = SAME_TENSORS,
  ["xla.sdy.FuncResultSharding"] = SAME_TENSORS,
  SPMDFullToShardShape = OTHER_SHARE,
  SPMDShardToFullShape = OTHER_SHARE,
  ["xla.sdy.GlobalToLocalShape"] = OTHER_SHARE,
  ["xla.sdy.LocalToGlobalShape"] = OTHER_SHARE,
  AllocateBuffer = { cost = free.control },

  ["mhlo.topk"] = top_k(last_axis, function(op) return settings_of(op).k end),
  ["stablehlo.dynamic_top_k"] = top_k(last_axis, last_input),
  ApproxTopK = top_k(stated_axis, function(op) return settings_of(op).top_k end),
  ["stablehlo.dynamic_approx_top_k"] = top_k(stated_axis, last_input),

  ["stablehlo.dynamic_rng_bit_generator"] = {
    shape = function(op) return input(op, 1), typed(op, operands.stated_shape(op, 2, 2), 2) end,
    cost = random.bits,
  },
  ["stablehlo.dynamic_reduce_window"] = {
    shape = function(op)
      local sizes, window = stated_window(op)
      return pools.results(op, op.output_count, operands.to_dims(sizes), window)
    end,
    cost = function(op) return pools.work(op, stated_window(op)) end,
  },
}

-- LAPACK's flags are letters.
local NO = ("N"):byte()

---An iterative method, which takes longer if it finds the vectors as well as the values.
---@param without number the factor, as for `matrices.factorising`
---@param with number
---@return fun(op: opcost.Op): opcost.Work
local function iterating(without, with)
  return function(op)
    local settings = settings_of(op)
    local values_only = settings.mode == NO or settings.compute_uv == false or settings.compute_right == NO
    return matrices.factorising(values_only and without or with)(op)
  end
end

local LU = matrices.factorising(FACTORS.lu)
local REFLECTIONS = matrices.factorising(FACTORS.reflections)
local TRIDIAGONAL = matrices.factorising(FACTORS.tridiagonal)
local SINGULAR_VALUES = iterating(FACTORS.singular_values, FACTORS.singular_vectors)
local SYMMETRIC_EIGENVALUES = iterating(FACTORS.symmetric_eigenvalues, FACTORS.symmetric_eigenvectors)
local EIGENVALUES = iterating(FACTORS.eigenvalues, FACTORS.eigenvectors)

-- By LAPACK's name without the letter of the dtype, or by XLA's own.
local ROUTINES = {
  potrf = matrices.cholesky,
  trsm = matrices.substitution,
  getrf = LU, LuDecomposition = LU,
  geqrf = REFLECTIONS, geqp3 = REFLECTIONS, Qr = REFLECTIONS,
  orgqr = REFLECTIONS, ungqr = REFLECTIONS, ProductOfElementaryHouseholderReflectors = REFLECTIONS,
  gesdd = SINGULAR_VALUES, gesvd = SINGULAR_VALUES, gesvdj = SINGULAR_VALUES, gesvdp = SINGULAR_VALUES,
  syevd = SYMMETRIC_EIGENVALUES, heevd = SYMMETRIC_EIGENVALUES, Eigh = SYMMETRIC_EIGENVALUES,
  geev = EIGENVALUES, gees = EIGENVALUES,
  gehrd = matrices.factorising(FACTORS.hessenberg),
  sytrd = TRIDIAGONAL, hetrd = TRIDIAGONAL,
  threefry2x32 = random.pairs,
  lu_pivots_to_permutation = function(op) return elementwise(op, p.select) end,
}

-- What a platform puts before a routine's name.
local PREFIXES = { "lapack_[sdcz]", "blas_[sdcz]", "cusolver_", "hipsolver_", "cu_", "hip_", "cpu_", "mhlo%." }

---@param name string
---@return string
local function routine_in(name)
  for _, prefix in ipairs(PREFIXES) do
    local routine = name:match("^" .. prefix .. "(.*)")
    if routine then return (routine:gsub("_ffi$", "")) end
  end
  return name
end

---@param name string a call's target
---@return stablehlo.Target? # nil if it is not known
return function(name)
  if BY_NAME[name] then return BY_NAME[name] end
  local routine = routine_in(name)
  if ROUTINES[routine] then return { cost = ROUTINES[routine] } end
  local scalar = routine ~= name and scalars["chlo:" .. routine]
  if not scalar then return nil end
  return {
    shape = operands.same_as(1),
    cost = function(op) return elementwise(op, scalar.weight, nil, scalar.computes) end,
  }
end
