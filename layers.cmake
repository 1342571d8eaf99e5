# Which folder may include which. Every build runs this as `cmake -P layers.cmake`; -DROOT=FOLDER checks another tree.
cmake_minimum_required(VERSION 3.25)

# A folder may include those on its line, and whatever they may. A line names only lines above it, so there is
# no cycle. A folder's subfolders go with it, except those of proto/, orchestrator/ and player_agent/.
set(layers
  "lua_vocab:"
  "proto/base:"
  "proto/results:           proto/base"
  "proto/project:           proto/results"
  "proto/cli:               proto/project"
  "proto/console:           proto/project"
  "proto/content:           proto/project"
  "proto/reports:           proto/project"
  "proto/run:               proto/project"
  "proto/wire:              proto/content"
  "proto/plan:              proto/wire"
  "orchestrator/loop:       proto/base"
  "orchestrator/operator:   proto/base"
  "orchestrator/replay:     proto/results"
  "orchestrator/history:    proto/console"
  "orchestrator/scheduler:  proto/plan"
  "orchestrator/failures:   proto/plan proto/console"
  "orchestrator/merge:      proto/plan proto/run"
  "orchestrator/watch:      orchestrator/loop proto/project"
  "orchestrator/launch:     orchestrator/loop proto/run proto/wire"
  "orchestrator/bridge:     orchestrator/launch"
  "orchestrator/transport:  orchestrator/history orchestrator/operator orchestrator/scheduler"
  "orchestrator/client:     orchestrator/transport proto/run"
  "orchestrator/worker:     orchestrator/transport orchestrator/launch"
  "orchestrator/core:       orchestrator/transport orchestrator/launch"
  "orchestrator/service:    orchestrator/core"
  "orchestrator/commands:   orchestrator/bridge orchestrator/client orchestrator/failures orchestrator/merge
                            orchestrator/replay orchestrator/service orchestrator/watch orchestrator/worker
                            proto/cli proto/reports lua_vocab"
  "orchestrator:            orchestrator/commands"
  "player_agent/lua:        proto/project"
  "player_agent/agent:      player_agent/lua proto/wire lua_vocab"
  "player_agent/standalone: player_agent/agent proto/console proto/plan proto/reports proto/run"
  "player_agent/engine:     player_agent/standalone"
  "player_agent/player:     player_agent/engine proto/cli"
  "projects:"
  "deploy:"
  "integration:             orchestrator player_agent/player")

# For each library that is fenced in: its headers, the files that may include them, and what others can do.
set(libraries grpc lua bullet)
# These headers of ours bring Protobuf with them.
set(carriers "proto/wire/chunks\\.h|orchestrator/transport/(services|service_codec)\\.h")
set(grpc_headers "^(grpc[^/]*/|google/protobuf/|${carriers})|\\.pb\\.h$")
set(grpc_users "^(proto/wire|orchestrator/transport|integration/threads)/.*\\.cpp$|^(${carriers})$")
set(grpc_rule "only the transport's .cpp files include gRPC or Protobuf")
set(grpc_hint "use the plain values of proto/wire/messages.h or orchestrator/transport/runs.h")
set(lua_headers "(^|/)(lua|lualib|lauxlib|luaconf)\\.h(pp)?$")
set(lua_users "^(player_agent|integration)/")
set(lua_rule "only player_agent/ includes Lua")
set(lua_hint "have a player do it, and send the result over the wire")
set(bullet_headers "^(bullet/|btBullet|Bullet[A-Za-z0-9]+/|LinearMath/)")
set(bullet_users "^(player_agent/engine|integration)/")
set(bullet_rule "only player_agent/engine/ includes Bullet")
set(bullet_hint "ask the engine through player_agent/agent/host.h")

if(NOT ROOT)
  set(ROOT ${CMAKE_CURRENT_LIST_DIR})
endif()
set(tops deploy integration lua_vocab orchestrator player_agent projects proto)
list(TRANSFORM tops REPLACE ".+" "${ROOT}/\\0/*.h;${ROOT}/\\0/*.cpp;${ROOT}/\\0/*.cpp.in" OUTPUT_VARIABLE patterns)

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE checked CONFIGURE_DEPENDS ${patterns})
  add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${checked} ${CMAKE_CURRENT_LIST_FILE}
    COMMENT "Checking which folder includes which"
    VERBATIM)
  add_custom_target(layers DEPENDS layers.checked)
  return()
endif()

foreach(row IN LISTS layers)
  string(REGEX MATCHALL "[^: \n]+" named "${row}")
  list(POP_FRONT named folder)
  set(reach ${folder})
  foreach(other IN LISTS named)
    if(NOT DEFINED reach_${other})
      message(FATAL_ERROR "layers.cmake: the line of ${folder} names ${other}, which has no line above it")
    endif()
    list(APPEND reach ${reach_${other}})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set(reach_${folder} ${reach})
endforeach()

# Of the file and the include that the loop below is at.
function(refuse problem hint)
  string(FIND "${text}" "${directive}" offset)
  string(SUBSTRING "${text}" 0 ${offset} before)
  string(REGEX REPLACE "[^\n]+" "" before "${before}")
  string(LENGTH "\n${before}" line)
  message("${file}:${line}: error: ${problem}\n  hint: ${hint}")
  set(refused TRUE PARENT_SCOPE)
endfunction()

list(JOIN tops "|" ours)
set(folder_of "^((proto|orchestrator|player_agent)/[^/]+|${ours})/")
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})
foreach(file IN LISTS files)
  string(REGEX MATCH "${folder_of}" folder "${file}")
  set(folder ${CMAKE_MATCH_1})
  file(READ "${ROOT}/${file}" text)
  string(PREPEND text "\n")
  if(NOT DEFINED reach_${folder})
    set(directive "\n")
    refuse("${folder}/ has no line in layers.cmake" "add one below the folders that it includes")
    continue()
  endif()
  string(REGEX MATCHALL "\n[ \t]*#[ \t]*include[ \t]*[<\"][^>\"\n]+." directives "${text}")
  foreach(directive IN LISTS directives)
    string(REGEX MATCH "[<\"](.+).$" header "${directive}")
    set(header ${CMAKE_MATCH_1})
    if(header MATCHES "\\.\\./")
      refuse("${header} is a relative path" "spell it from the top of the repository")
    elseif(header MATCHES "${folder_of}")
      set(other ${CMAKE_MATCH_1})
      if(folder IN_LIST reach_${other} AND NOT other STREQUAL folder)
        refuse("${folder}/ may not include ${header}, since ${other}/ depends on it"
               "move what both need into a folder that both may include; layers.cmake lists them")
      elseif(NOT other IN_LIST reach_${folder})
        refuse("${folder}/ may not include ${header}"
               "move the code to a folder that may, or add ${other} to the line of ${folder} in layers.cmake")
      endif()
    endif()
    foreach(library IN LISTS libraries)
      if(header MATCHES "${${library}_headers}" AND NOT file MATCHES "${${library}_users}")
        refuse("${header}: ${${library}_rule}" "${${library}_hint}")
      endif()
    endforeach()
  endforeach()
endforeach()
if(refused)
  message(FATAL_ERROR "Dependencies run one way between the folders; see docs/architecture.md")
endif()
