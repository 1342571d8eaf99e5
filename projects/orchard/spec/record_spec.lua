-- Specs for busted run as they are. As under busted, they have no `love`, and stand in for what they need.
describe("the record", function()
    local record = require("record")

    before_each(function() _G.love = { filesystem = mock({ read = function() end, write = function() end }) } end)

    it("is saved as one line", function()
        record.save(12, "Ada")
        assert.spy(love.filesystem.write).was_called_with("record.txt", "12 Ada")
    end)

    it("may have spaces in its name", function()
        stub(love.filesystem, "read", "7 Ada L")
        assert.are.same({ score = 7, name = "Ada L" }, record.load())
    end)
end)
