-- Catch the apples. Steer with the arrow keys, a gamepad, or a finger.
local Round = require("round")
local record = require("record")

local PLAY_BUTTON = { x = 180, y = 190, width = 120, height = 40 }

local backdrop, chime

---@return love.Canvas
local function paintBackdrop()
    local canvas = love.graphics.newCanvas()
    canvas:renderTo(function()
        love.graphics.clear(0.6, 0.8, 1)
        love.graphics.setColor(0.15, 0.45, 0.2)
        for x = 0, Round.WIDTH, 60 do love.graphics.circle("fill", x, 20, 55) end
        love.graphics.rectangle("fill", 0, Round.GROUND + 16, Round.WIDTH, 40)
    end)
    return canvas
end

---@return love.Source
local function makeChime()
    local sound = love.sound.newSoundData(4410, 22050, 16, 1)
    for index = 0, 4409 do sound:setSample(index, math.sin(index / 4) * (1 - index / 4410)) end
    return love.audio.newSource(sound)
end

function love.load()
    backdrop, chime = paintBackdrop(), makeChime()
    game = { screen = "title", best = record.load(), name = "" }
end

local function start() game.screen, game.round = "playing", Round.new(love.math.random) end

---@return number
local function steering()
    local finger, pad = love.touch.getTouches()[1], love.joystick.getJoysticks()[1]
    if finger then return math.max(-1, math.min(1, (love.touch.getPosition(finger) - game.round.basket) / 5)) end
    local keys = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
    return keys == 0 and pad and pad:getGamepadAxis("leftx") or keys
end

function love.update(dt)
    if game.screen ~= "playing" then return end
    game.round:steer(steering(), dt)
    if game.round:update(dt) == "caught" then chime:play() end
    if game.round.lives > 0 then return end
    game.screen, game.name = game.round.score > game.best.score and "naming" or "title", ""
end

function love.keypressed(key)
    if key ~= "return" then return end
    if game.screen == "title" then return start() end
    if game.screen ~= "naming" then return end
    record.save(game.round.score, game.name)
    game.screen, game.best = "title", record.load()
end

function love.textinput(text)
    if game.screen == "naming" and #game.name < 20 then game.name = game.name .. text end
end

function love.gamepadpressed(_, button)
    if button == "a" then love.keypressed("return") end
end

function love.mousepressed(x, y)
    local across, down = x - PLAY_BUTTON.x, y - PLAY_BUTTON.y
    local isInside = across >= 0 and across <= PLAY_BUTTON.width and down >= 0 and down <= PLAY_BUTTON.height
    if game.screen == "title" and isInside then start() end
end

---@param text string
---@param y number
local function say(text, y)
    love.graphics.setColor(0, 0, 0)
    love.graphics.printf(text, 0, y, Round.WIDTH, "center")
end

function love.draw()
    love.graphics.setColor(1, 1, 1)
    love.graphics.draw(backdrop)
    if game.screen == "title" then
        love.graphics.rectangle("fill", PLAY_BUTTON.x, PLAY_BUTTON.y, PLAY_BUTTON.width, PLAY_BUTTON.height, 8)
        say("Play", PLAY_BUTTON.y + 13)
        say(("Best: %d by %s"):format(game.best.score, game.best.name), 140)
    elseif game.screen == "naming" then
        say("A new record! Your name: " .. game.name, 160)
    else
        love.graphics.setColor(0.85, 0.1, 0.1)
        for _, apple in ipairs(game.round.apples) do love.graphics.circle("fill", apple.x, apple.y, 9) end
        love.graphics.setColor(0.5, 0.3, 0.1)
        love.graphics.rectangle("fill", game.round.basket - Round.REACH, Round.GROUND, 2 * Round.REACH, 16)
        say(("Apples: %d   Lives: %d"):format(game.round.score, game.round.lives), 90)
    end
end
