# The targets Heddle::heddle and Heddle::sycl, and heddle_add_kernels, for the tree at HEDDLE_ROOT.

if(NOT TARGET Heddle::heddle)
  add_executable(Heddle::command IMPORTED)
  set_target_properties(Heddle::command PROPERTIES IMPORTED_LOCATION "${HEDDLE_ROOT}/bin/heddle")
  add_library(Heddle::heddle SHARED IMPORTED)
  set_target_properties(Heddle::heddle PROPERTIES
    IMPORTED_LOCATION "${HEDDLE_ROOT}/lib/libheddle.so"
    INTERFACE_INCLUDE_DIRECTORIES "${HEDDLE_ROOT}/include" INTERFACE_COMPILE_FEATURES cxx_std_17)
  add_library(Heddle::sycl INTERFACE IMPORTED)
  set_target_properties(Heddle::sycl PROPERTIES INTERFACE_LINK_LIBRARIES Heddle::heddle
    INTERFACE_INCLUDE_DIRECTORIES "${HEDDLE_ROOT}/include/compat/sycl")
endif()

# heddle_add_kernels(TARGET source... [FLAGS flag...])
#
# Has `heddle cc` compile the sources that hold kernels, with the target's folders, macros, options
# and standard, and links them and Heddle into the target. FLAGS are for `heddle cc` itself.
function(heddle_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 kernels "" "" "FLAGS")
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  separate_arguments(host_flags UNIX_COMMAND "-fPIC ${CMAKE_CXX_FLAGS}")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER ${config} upper)
    separate_arguments(config_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS_${upper}}")
    list(TRANSFORM config_flags REPLACE "^(.+)$" "$<$<CONFIG:${config}>:\\1>")
    list(APPEND host_flags ${config_flags})
  endforeach()

  foreach(source IN LISTS kernels_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    string(MD5 tag "${source}")
    string(SUBSTRING ${tag} 0 8 tag)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.${tag}.$<CONFIG>.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND Heddle::command cc -fnative -forward-unknown-opts ${host_flags}
        "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
        "$<$<BOOL:${standard}>:-std=gnu++${standard}>"
        "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
        ${kernels_FLAGS} -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}" Heddle::command DEPFILE "${object}.d"
      COMMENT "Building Heddle object ${name}" VERBATIM COMMAND_EXPAND_LISTS)
    target_sources(${target} PRIVATE "${object}")
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Heddle::heddle)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Heddle::heddle)
endfunction()
