-- Loads a module of rules/shapes/common outside the engine, which has its own search path for them.
package.path = "rules/?.lua;" .. package.path

---@param name string
---@return table
return function(name) return require("shapes." .. name) end
