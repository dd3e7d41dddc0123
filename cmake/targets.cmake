# Designated initialisers leave out fields on purpose, and Index is signed on purpose.
set(MOLVOLT_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

function(molvolt_warnings target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${MOLVOLT_WARNINGS}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${MOLVOLT_WERROR})
endfunction()

# A sanitizer's build is not optimised, so much of its time would go on reading the same headers.
function(molvolt_share_headers target)
  if(NOT MOLVOLT_SANITIZED)
    return()
  endif()
  if(NOT TARGET molvolt_headers)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/headers.cpp CONTENT "")
    add_library(molvolt_headers OBJECT ${PROJECT_BINARY_DIR}/headers.cpp)
    target_link_libraries(molvolt_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
    target_precompile_headers(molvolt_headers PRIVATE <algorithm> <filesystem> <fstream> <functional> <map> <mutex>
                              <random> <ranges> <regex> <set> <thread> <variant> <fmt/ranges.h> <nlohmann/json.hpp>)
  endif()
  target_precompile_headers(${target} REUSE_FROM molvolt_headers)
  target_compile_options(${target} PRIVATE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-fPIC>)  # as the headers were
endfunction()

# For the few libraries in which the tests would otherwise spend most of their time.
function(molvolt_optimise_when_sanitized target)
  if(MOLVOLT_SANITIZED)
    target_compile_options(${target} PRIVATE -O1)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# molvolt_library(NAME FOLDER [EXCEPT ...] [USES ...] [PRIVATE ...]) builds molvolt_NAME from the sources in a folder.
# USES are the libraries that its headers need; PRIVATE those that only its sources do.
function(molvolt_library short_name folder)
  set(name molvolt_${short_name})
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "EXCEPT;USES;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  foreach(file IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "/${file}$")
  endforeach()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  molvolt_warnings(${name})
  molvolt_share_headers(${name})
endfunction()
