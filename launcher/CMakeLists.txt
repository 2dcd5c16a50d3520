# One library per folder. USES names the folders it may include; tests/layering_test.sh reads it.
function(add_folder name)
  cmake_parse_arguments(arg "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_USES PREPEND gpujob_)
  add_library(gpujob_${name} STATIC ${sources})
  set_target_properties(gpujob_${name} PROPERTIES UNITY_BUILD ${GPUJOB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(gpujob_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(gpujob_${name} PUBLIC ${arg_USES} ${fmt_library} PRIVATE ${arg_LIBRARIES})
endfunction()

add_folder(util LIBRARIES mustache)
add_folder(model USES util)
add_folder(config USES util model LIBRARIES yaml nlohmann_json::nlohmann_json)
add_folder(shell USES util)
add_folder(sched USES util model)
add_folder(plan USES util model sched)
add_folder(script USES util model sched)
add_folder(check USES util model config shell sched plan)
add_folder(port USES util model shell sched plan check)
add_folder(diagnose USES util model config sched plan)
add_folder(discover USES util model plan sched)
add_folder(teach USES util model plan sched script LIBRARIES cmark)
add_folder(results USES util model LIBRARIES nlohmann_json::nlohmann_json)
add_folder(report USES util model results LIBRARIES nlohmann_json::nlohmann_json)
add_folder(exec USES util model LIBRARIES Boost::filesystem Threads::Threads)
add_folder(store USES util model exec LIBRARIES nlohmann_json::nlohmann_json)
add_folder(track USES util model sched exec store LIBRARIES Threads::Threads)
add_folder(app USES util model config plan sched script check diagnose discover teach results exec store track
           LIBRARIES Threads::Threads)
add_folder(cli USES util model config plan sched script check port diagnose discover teach results report exec store track app
           LIBRARIES Boost::program_options nlohmann_json::nlohmann_json)
# These never see much data, and -O1 compiles them a third faster.
foreach(name model config sched plan script port discover teach exec app cli)
  target_compile_options(gpujob_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
# With -O2, the JSON parser calls a function for each byte.
set_property(SOURCE results/record.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_property(SOURCE cli/help.cpp PROPERTY COMPILE_DEFINITIONS GPUJOB_VERSION="${PROJECT_VERSION}")

# cli/commands/NAME.cpp defines NAME_command(), and needs no entry anywhere else.
file(GLOB command_files CONFIGURE_DEPENDS cli/commands/*.cpp)
foreach(command_file IN LISTS command_files)
  get_filename_component(command ${command_file} NAME_WE)
  string(APPEND command_declarations "Command ${command}_command();\n")
  string(APPEND command_calls "      ${command}_command(),\n")
endforeach()
configure_file(cli/command_list.cpp.in command_list.cpp @ONLY)

set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${root}
     ${root}/benchmarks/* ${root}/data/* ${root}/site-configs/* ${root}/templates/*)
list(JOIN embedded "\n" embedded_lines)
file(CONFIGURE OUTPUT embedded.txt CONTENT "${embedded_lines}\n")
list(TRANSFORM embedded PREPEND ${root}/)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DLIST=embedded.txt -DOUTPUT=embedded_files.cpp
          -P ${root}/cmake/Embed.cmake
  DEPENDS ${embedded} ${CMAKE_CURRENT_BINARY_DIR}/embedded.txt ${root}/cmake/Embed.cmake
  VERBATIM)
target_sources(gpujob_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/command_list.cpp)
target_sources(gpujob_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)

add_executable(gpujob cli/main.cpp)
target_link_libraries(gpujob PRIVATE gpujob_cli)
target_link_options(gpujob PRIVATE $<$<BOOL:${GPUJOB_STATIC}>:-static -s>)
set_target_properties(gpujob PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
