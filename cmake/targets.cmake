# Designated initialisers leave out fields on purpose, and Index is signed on purpose.
set(MOLVOLT_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

function(molvolt_warnings target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${MOLVOLT_WARNINGS}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${MOLVOLT_WERROR})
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
endfunction()
