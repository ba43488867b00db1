# A script. Writes to OUTPUT a source that defines each symbol that LIBRARY exports, with its kind
# and, for data, its size, but with no contents.

execute_process(COMMAND ${NM} --dynamic --defined-only --portability ${LIBRARY}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
set(define "asm(\".globl \\1; .type \\1, @KIND; .size \\1, SIZE; \\1: .zero SIZE\");")
string(REPLACE KIND function code "${define}")
string(REPLACE SIZE 1 code "${code}")
string(REPLACE KIND object data "${define}")
string(REPLACE SIZE "0x\\2" data "${data}")
string(REGEX REPLACE "([A-Za-z0-9_]+) [TWi] [0-9a-f]+ [0-9a-f]*" "${code}" listing "${listing}")
string(REGEX REPLACE "([A-Za-z0-9_]+) [BDRVu] [0-9a-f]+ ([0-9a-f]+)" "${data}" listing "${listing}")
file(WRITE ${OUTPUT} "asm(\".data; .balign 16\");\n${listing}")
