-- Game code that guards itself against its listeners.
return {
    send = function(listener, value) pcall(listener, value) end,
    try = function(listener) return pcall(listener) end,
    guard = function(listener) xpcall(listener, function() end) end,
    relay = function(listener, value)
        local ok, why = pcall(listener, value)
        if not ok then error("relay: " .. why) end
    end,
    name = function(message) return message.name end,
}
