-- Emits an event when something enters this sensor. The sensor's layer decides what can.
properties = {
    event = { type = "string", default = "" },
}

---@param self table
function onContactBegin(self) events.emit(self.event) end
