---@meta
-- The libraries bit, os and utf8 as scripts get them, for lua-language-server.

---Operations on 32 bits, as in LuaJIT. Results are signed.
---@class Bit
bit = {}

---Returns a number as 32 signed bits.
---@param x integer
---@return integer
function bit.tobit(x) end

---Returns a number in hexadecimal, with 8 digits by default; a negative count gives capitals.
---@param x integer
---@param digits? integer
---@return string
function bit.tohex(x, digits) end

---Flips every bit.
---@param x integer
---@return integer
function bit.bnot(x) end

---Returns the bits that all the numbers have.
---@param x integer
---@param ... integer
---@return integer
function bit.band(x, ...) end

---Returns the bits that any of the numbers has.
---@param x integer
---@param ... integer
---@return integer
function bit.bor(x, ...) end

---Returns the bits that an odd count of the numbers have.
---@param x integer
---@param ... integer
---@return integer
function bit.bxor(x, ...) end

---Shifts to the left.
---@param x integer
---@param by integer
---@return integer
function bit.lshift(x, by) end

---Shifts to the right, filling with zeros.
---@param x integer
---@param by integer
---@return integer
function bit.rshift(x, by) end

---Shifts to the right, keeping the sign.
---@param x integer
---@param by integer
---@return integer
function bit.arshift(x, by) end

---Rotates to the left.
---@param x integer
---@param by integer
---@return integer
function bit.rol(x, by) end

---Rotates to the right.
---@param x integer
---@param by integer
---@return integer
function bit.ror(x, by) end

---Reverses the order of the four bytes.
---@param x integer
---@return integer
function bit.bswap(x) end

---The time, from the zone's clock. It stands still within a handler.
---@class OS
os = {}

---Returns the time in whole Unix seconds: now, or that of a date in UTC.
---@param date? { year: number, month: number, day: number, hour: number?, min: number?, sec: number? }
---@return integer
function os.time(date) end

---Returns a time as text, such as with "%Y-%m-%d %H:%M", or with "*t" as a table.
---@param format? string
---@param time? number
---@param time_zone? string Such as "Europe/Berlin"; UTC by default.
---@return any
function os.date(format, time, time_zone) end

---Returns the seconds since the zone started. It cannot time code, as it stands still within a handler.
---@return number
function os.clock() end

---Returns the whole seconds from one time to a later one.
---@param later number
---@param earlier? number
---@return integer
function os.difftime(later, earlier) end

---Text by characters and not bytes: Lua 5.3's library, with sub, upper and lower.
---@class UTF8
---@field charpattern string A pattern that matches one character.
utf8 = {}

---Returns the text with these code points.
---@param ... integer
---@return string
function utf8.char(...) end

---Returns the code points of the characters that begin between two byte positions.
---@param text string
---@param first? integer
---@param last? integer
---@return integer ...
function utf8.codepoint(text, first, last) end

---Gives a for loop each character's byte position and code point.
---@param text string
---@return fun(): integer, integer
function utf8.codes(text) end

---Counts the characters that begin between two byte positions; for text that is not UTF-8, returns nil and the position of the first bad byte.
---@param text string
---@param first? integer
---@param last? integer
---@return integer? count
---@return integer? bad_byte
function utf8.len(text, first, last) end

---Returns the byte position of the nth character, counted from a byte position.
---@param text string
---@param n integer
---@param from? integer
---@return integer?
function utf8.offset(text, n, from) end

---Returns a part of a text as string.sub does, but counts in characters.
---@param text string
---@param first integer
---@param last? integer
---@return string
function utf8.sub(text, first, last) end

---Returns a text in capitals, in any alphabet.
---@param text string
---@return string
function utf8.upper(text) end

---Returns a text in small letters, in any alphabet.
---@param text string
---@return string
function utf8.lower(text) end
