# What `orkige-testd init` writes, as string constants. The definitions go under tests/, where nothing takes
# them for game scripts, and no export ships them.
set(reference ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reference})

# The engine's globals are the sections of the API reference, and the names under "globals" there.
file(READ ${reference} page)
string(REGEX MATCHALL "\n## [A-Za-z0-9]+" sections "${page}")
string(REGEX MATCH "\n## globals\n[^#]*" loose "${page}")
string(REGEX MATCHALL "(\n\\| |<br>)`[A-Za-z0-9]+" loose "${loose}")
set(names ${sections} ${loose})
list(TRANSFORM names REPLACE "^.*[ `]" "")
# No global names these.
list(REMOVE_ITEM names globals self t TestWorld GuiManagerFactory)
list(TRANSFORM names REPLACE "^(.+)$" "---@type any\n\\1 = nil\n")
list(JOIN names "" ENGINE_GLOBALS)
configure_file(engine.lua.in engine.lua @ONLY)

set(FILE_LIST "")
macro(embed path source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(APPEND FILE_LIST "      {\"${path}\", R\"starter(${text})starter\"},\n")
endmacro()
embed(scenes/main.oscene main.oscene)
embed(project.orkproj project.orkproj)
set(PROJECT_FILE_LIST "${FILE_LIST}")

set(FILE_LIST "")
embed(tests/example.test.lua example.test.lua)
embed(orkige-test.toml orkige-test.toml)
embed(.luarc.json luarc.json)
embed(tests/definitions/vocabulary.lua vocabulary.lua)
embed(tests/definitions/engine.lua ${CMAKE_CURRENT_BINARY_DIR}/engine.lua)
set(ORKIGE_FILE_LIST "${FILE_LIST}")

set(FILE_LIST "")
embed(tests/example.test.lua love/example.test.lua)
embed(orkige-test.toml love/orkige-test.toml)
embed(.luarc.json love/luarc.json)
embed(tests/definitions/vocabulary.lua vocabulary.lua)
configure_file(files.cpp.in files.cpp @ONLY)

add_library(testd_starter STATIC ${CMAKE_CURRENT_BINARY_DIR}/files.cpp)
target_include_directories(testd_starter PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
