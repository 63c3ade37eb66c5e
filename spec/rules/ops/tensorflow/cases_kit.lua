-- What the files of TensorFlow's cases share. A row has every attribute that TensorFlow requires of its op.
local describe = require("opcost.spec.describe")
local graphs = require("spec.rules.tensorflow_kit")

local kit = { node = graphs.node, graph = graphs.body, tensor = describe.tensor }

---A Const node.
function kit.const(name, text)
  local value = describe.tensor(text)
  return graphs.node(name .. " = Const()", { value = value, dtype = value.dtype })
end

---The rows of a file. One that begins with a list of ops stands for a row for each of them.
function kit.rows(given)
  local rows = {}
  for _, row in ipairs(given) do
    local ops = type(row[1]) == "table" and row[1] or { row[1] }
    for _, op in ipairs(ops) do
      local copy = describe.copy(row)
      copy[1] = op
      rows[#rows + 1] = copy
    end
  end
  return rows
end

---The items of several lists, in order.
function kit.join(...)
  local items = {}
  for _, list in ipairs { ... } do table.move(list, 1, #list, #items + 1, items) end
  return items
end

---A list with `count` copies of an item.
function kit.times(count, item)
  local items = {}
  for i = 1, count do items[i] = item end
  return items
end

---The attributes of several tables; the later wins.
function kit.merge(...)
  local attrs = {}
  for _, source in ipairs { ... } do
    for name, value in pairs(source) do attrs[name] = value end
  end
  return attrs
end

---A row of an op that takes no time and moves nothing.
function kit.free(row)
  return kit.merge(row, { macs = 0, ops = 0, read = 0, written = 0 })
end

return kit
