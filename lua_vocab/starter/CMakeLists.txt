# What `orkige-testd init` writes, as string constants. The definitions go under tests/, where nothing takes
# them for game scripts, and no export ships them. `./dev docs` generates engine.lua.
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
embed(tests/definitions/engine.lua engine.lua)
set(ORKIGE_FILE_LIST "${FILE_LIST}")

set(FILE_LIST "")
embed(tests/example.test.lua love/example.test.lua)
embed(orkige-test.toml love/orkige-test.toml)
embed(.luarc.json love/luarc.json)
embed(tests/definitions/vocabulary.lua vocabulary.lua)
configure_file(files.cpp.in files.cpp @ONLY)

add_library(testd_starter STATIC ${CMAKE_CURRENT_BINARY_DIR}/files.cpp)
target_include_directories(testd_starter PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
