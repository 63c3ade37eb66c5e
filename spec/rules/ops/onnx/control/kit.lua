-- Small graphs around one op that has a body.
local kit = {}

function kit.node(op, inputs, output, attrs)
  return { op = op, inputs = inputs, outputs = { output }, attrs = attrs }
end

---The body can read the weights `w` and `one`. An input that is "" is left out.
function kit.one_op(op, inputs, attrs, outputs)
  local names, declared, results = {}, {}, {}
  for i, tensor in ipairs(inputs) do
    names[i] = tensor == "" and "" or "in" .. i
    declared[#declared + 1] = tensor ~= "" and names[i] .. ": " .. tensor or nil
  end
  for i = 1, outputs or 1 do
    results[i] = "out" .. i
  end
  return {
    inputs = declared,
    weights = { "w: f32[3,3]", "one: i64[]={1}" },
    nodes = { { op = op, inputs = names, outputs = results, attrs = attrs } },
    outputs = results,
  }
end

return kit
