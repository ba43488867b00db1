# CTest can check a test's exit status or its output, but not both.
execute_process(COMMAND ${PROGRAM} RESULT_VARIABLE status OUTPUT_VARIABLE output)
if(NOT status EQUAL 0 OR NOT output MATCHES "(^|\n)PASS\n")
  message(FATAL_ERROR "${PROGRAM} ended with '${status}' and printed:\n${output}")
endif()
