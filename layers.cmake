# Which folder may include which. Every build runs this as `cmake -P layers.cmake`; -DROOT=FOLDER checks another tree.
cmake_minimum_required(VERSION 3.25)

# A folder may include those on its line, and whatever they may. A line names only lines above it, so there is
# no cycle. A subfolder goes with its parent unless it has a line. Each folder directly under proto/, orchestrator/
# and player_agent/ needs one.
set(layers
  "lua_vocab:"
  "proto/base:"
  "proto/results:                  proto/base"
  "proto/project:                  proto/results"
  "proto/content:                  proto/project"
  "proto/wire:                     proto/content"
  "player_agent/link:              proto/wire"
  "player_agent/lua:               proto/project"
  "player_agent/agent:             player_agent/link player_agent/lua lua_vocab"
  "orchestrator/loop:              proto/base"
  "orchestrator/explore:           proto/wire"
  "orchestrator/schedule:          orchestrator/explore"
  "orchestrator/project:           proto/content"
  "orchestrator/run:               orchestrator/project orchestrator/schedule"
  "orchestrator/reports:           orchestrator/run"
  "orchestrator/run/failures:      orchestrator/reports"
  "orchestrator/run/history:       orchestrator/run"
  "orchestrator/players:           orchestrator/loop orchestrator/run player_agent/link"
  "orchestrator/engines:           orchestrator/players"
  "orchestrator/server/operator:   proto/base"
  "orchestrator/server/grpc:       orchestrator/players orchestrator/run/history orchestrator/server/operator"
  "orchestrator/server:            orchestrator/reports orchestrator/server/grpc"
  "orchestrator/client:            orchestrator/reports orchestrator/server/grpc"
  "orchestrator/cli:               orchestrator/project"
  "orchestrator/cli/watch:         orchestrator/loop proto/project"
  "orchestrator/cli/commands:      orchestrator/cli orchestrator/cli/watch orchestrator/client orchestrator/engines
                                   orchestrator/run/failures orchestrator/server lua_vocab"
  "orchestrator:                   orchestrator/cli/commands"
  "player_agent/player/standalone: orchestrator/reports player_agent/agent"
  "player_agent/engine:            player_agent/agent"
  "player_agent/jolt:              player_agent/engine"
  "player_agent/guests:"
  "orchestrator/engines/guest:     orchestrator/engines player_agent/agent"
  "orchestrator/engines/orkige:    orchestrator/engines/guest player_agent/engine"
  "orchestrator/engines/love:      orchestrator/engines/guest"
  "player_agent/player:            orchestrator/cli orchestrator/engines/love orchestrator/engines/orkige
                                   player_agent/player/standalone"
  "projects:"
  "deploy:"
  "integration:                    orchestrator player_agent/player")

# For each library that is fenced in: its headers, the files that may include them, and what others can do.
set(libraries grpc lua bullet jolt)
# These headers of ours bring Protobuf with them.
set(carriers "proto/wire/(chunks|codec_base)\\.h|orchestrator/server/grpc/services\\.h")
set(grpc_headers "^(grpc[^/]*/|google/protobuf/|${carriers})|\\.(pb|codec)\\.h$")
set(transports "proto/wire|player_agent/link|orchestrator/(client|server/grpc)|integration/threads")
set(grpc_users "^(${transports})/.*\\.cpp$|^(${carriers})$")
set(grpc_rule "only the transport's .cpp files include gRPC or Protobuf")
set(grpc_hint "use the plain values of proto/wire/messages.h or orchestrator/server/grpc/runs.h")
set(lua_headers "(^|/)(lua|lualib|lauxlib|luaconf)\\.h(pp)?$")
set(lua_users "^(player_agent|integration)/")
set(lua_rule "only player_agent/ includes Lua")
set(lua_hint "have a player do it, and send the result over the wire")
set(bullet_headers "^(bullet/|btBullet|Bullet[A-Za-z0-9]+/|LinearMath/)")
set(bullet_users "^(player_agent/engine|integration)/")
set(bullet_rule "only player_agent/engine/ includes Bullet")
set(bullet_hint "ask the engine through player_agent/agent/host.h")
set(jolt_headers "^Jolt/")
set(jolt_users "^player_agent/jolt/")
set(jolt_rule "only player_agent/jolt/ includes Jolt, which needs AVX2")
set(jolt_hint "add what you need to player_agent/engine/physics/backend.h")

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
  list(APPEND folders ${folder})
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
list(FILTER folders INCLUDE REGEX "/.*/")
list(SORT folders ORDER DESCENDING)
list(JOIN folders "|" subfolders)
set(folder_of "^(${subfolders}|(proto|orchestrator|player_agent)/[^/]+|${ours})/")
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})
# These headers have the layout of an earlier release.
list(FILTER files EXCLUDE REGEX "^player_agent/compat/")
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
