-- Lists and sets, for the command and the spec helpers. Only `append` changes its argument.
local lists = {}

---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function lists.append(list, more) return table.move(more, 1, #more, #list + 1, list) end

---@generic T
---@param ... T[]
---@return T[] # the items of all the lists; a copy, if there is one list
function lists.joined(...)
  local all = {}
  for _, list in ipairs { ... } do lists.append(all, list) end
  return all
end

---@generic T
---@param list T[]
---@param count? integer by default, all
---@return T[]
function lists.first(list, count) return table.move(list, 1, math.min(count or #list, #list), 1, {}) end

---@generic T
---@param count integer
---@param item T
---@return T[]
function lists.filled(count, item)
  local list = {}
  for i = 1, count do list[i] = item end
  return list
end

---@generic T, U
---@param list T[]
---@param change fun(item: T): U
---@return U[]
function lists.map(list, change)
  local changed = {}
  for i, item in ipairs(list) do changed[i] = change(item) end
  return changed
end

---@param list table[]
---@param field string
---@return any[] # that field of each item
function lists.pluck(list, field)
  return lists.map(list, function(item) return item[field] end)
end

---@generic T
---@param list T[]
---@param is_wanted fun(item: T): any
---@return T[]
function lists.filter(list, is_wanted)
  local kept = {}
  for _, item in ipairs(list) do
    if is_wanted(item) then kept[#kept + 1] = item end
  end
  return kept
end

---@generic T
---@param list T[]
---@param is_wanted fun(item: T): any
---@return T? item the first that is wanted
---@return integer? index
function lists.find(list, is_wanted)
  for i, item in ipairs(list) do
    if is_wanted(item) then return item, i end
  end
  return nil, nil
end

---@generic T
---@param list T[]
---@return table<T, boolean>
function lists.set_of(list)
  local set = {}
  for _, item in ipairs(list) do set[item] = true end
  return set
end

---@generic T
---@param list T[]
---@return T[] # each item once, in order of first appearance
function lists.distinct(list)
  local kept, seen = {}, {}
  for _, item in ipairs(list) do
    if not seen[item] then kept[#kept + 1] = item end
    seen[item] = true
  end
  return kept
end

---@generic T
---@param list T[]
---@param key_of fun(item: T): any
---@return { key: any, items: T[] }[] # in order of first appearance
function lists.grouped(list, key_of)
  local groups, by_key = {}, {}
  for _, item in ipairs(list) do
    local key = key_of(item)
    if not by_key[key] then
      by_key[key] = { key = key, items = {} }
      table.insert(groups, by_key[key])
    end
    table.insert(by_key[key].items, item)
  end
  return groups
end

---@param map table<string, any>
---@return string[]
function lists.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

return lists
