# warpcheck_add_test(NAME name [SOURCES file...] [TARGETS shared-library...]
#                    [BACKEND auto|gpu|emu] [FRONTEND auto|source|ptx] [SEED n] [CASES n]
#                    [TIER tier] [ONLY glob] [TRAITS trait...] [INCLUDE_DIRECTORIES dir...]
#                    [DEFINITIONS name=value...] [OPTIONS argument...])
# warpcheck_add_test(NAME name PROGRAM target-or-path [ARGUMENTS argument...] [SEED n]
#                    [OPTIONS argument...])
#
# Adds a CTest test that is one `warpcheck run`, or for a PROGRAM one `warpcheck exec`. Its report is
# in warpcheck/NAME under the current binary folder.
# Only exit code 0 passes: "not proven" is a failure, not a skip.
function(warpcheck_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;PROGRAM;BACKEND;FRONTEND;SEED;CASES;TIER;ONLY"
    "SOURCES;TARGETS;TRAITS;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS;ARGUMENTS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warpcheck_add_test: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_NAME)
    message(FATAL_ERROR "warpcheck_add_test: NAME is missing")
  endif()
  if(DEFINED arg_PROGRAM)
    if(DEFINED arg_SOURCES OR DEFINED arg_TARGETS)
      message(FATAL_ERROR "warpcheck_add_test: ${arg_NAME} has a PROGRAM, so no SOURCES or TARGETS")
    endif()
  elseif(DEFINED arg_ARGUMENTS)
    message(FATAL_ERROR "warpcheck_add_test: ${arg_NAME} has ARGUMENTS but no PROGRAM")
  elseif("${arg_SOURCES}${arg_TARGETS}" STREQUAL "") # which would check the built-in kernels, and pass
    message(FATAL_ERROR "warpcheck_add_test: ${arg_NAME} has no SOURCES or TARGETS")
  endif()
  if(NOT DEFINED arg_SEED)
    set(arg_SEED 1)
  endif()

  set(arguments "--out=${CMAKE_CURRENT_BINARY_DIR}/warpcheck/${arg_NAME}")
  foreach(keyword BACKEND FRONTEND SEED CASES TIER ONLY)
    string(TOLOWER ${keyword} option)
    if(DEFINED arg_${keyword})
      list(APPEND arguments "--${option}=${arg_${keyword}}")
    endif()
  endforeach()
  list(TRANSFORM arg_TRAITS PREPEND "--traits=")
  _warpcheck_prefix_each(arg_INCLUDE_DIRECTORIES -I)
  _warpcheck_prefix_each(arg_DEFINITIONS -D)
  set(subjects ${arg_SOURCES})
  foreach(target IN LISTS arg_TARGETS)
    list(APPEND subjects "$<TARGET_FILE:${target}>")
  endforeach()
  set(command run)
  if(DEFINED arg_PROGRAM)
    set(command exec)
    if(TARGET "${arg_PROGRAM}")
      set(arg_PROGRAM "$<TARGET_FILE:${arg_PROGRAM}>")
    endif()
    set(subjects "${arg_PROGRAM}" ${arg_ARGUMENTS})
  endif()

  add_test(NAME "${arg_NAME}"
    COMMAND warpcheck::warpcheck ${command} ${arguments} ${arg_TRAITS} ${arg_INCLUDE_DIRECTORIES}
      ${arg_DEFINITIONS} ${arg_OPTIONS} -- ${subjects}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)
  set_tests_properties("${arg_NAME}" PROPERTIES LABELS warpcheck)
endfunction()

# A generator expression may stand for several values, or for none.
function(_warpcheck_prefix_each list flag)
  set(flags "")
  foreach(value IN LISTS ${list})
    if(value MATCHES "^\\$<")
      list(APPEND flags "$<$<BOOL:${value}>:${flag}$<JOIN:${value},$<SEMICOLON>${flag}>>")
    else()
      list(APPEND flags "${flag}${value}")
    endif()
  endforeach()
  set(${list} "${flags}" PARENT_SCOPE)
endfunction()
