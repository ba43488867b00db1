# The FFT of Martin Reinecke's ducc, from its source package. Sets ducc_sources. The files that
# Heddle includes are under the BSD licence with three clauses; the rest of ducc is not.

set(ducc_version 0.42.0)
set(ducc_root ${PROJECT_BINARY_DIR}/packages/ducc)
set(ducc_sources ${ducc_root}/ducc0-${ducc_version}/src)

if(NOT EXISTS ${ducc_sources})
  message(STATUS "Fetching ducc0 ${ducc_version} into ${ducc_root}")
  execute_process(COMMAND python3 -m pip download --quiet --disable-pip-version-check --no-deps
                          --no-binary ducc0 --dest ${ducc_root} ducc0==${ducc_version}
                  COMMAND_ERROR_IS_FATAL ANY)
  set(archive ${ducc_root}/ducc0-${ducc_version}.tar.gz)
  file(SHA256 ${archive} digest)
  if(NOT digest STREQUAL 4e11c59b53a43355b053aebb2a62ee16eebeed026575f7d216cf09d437ce52ef)
    message(FATAL_ERROR "${archive} is not the archive that was published")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${ducc_root} PATTERNS */src/ducc0)
endif()

# Their notice, which a binary must carry, is at the top of each.
file(READ ${ducc_sources}/ducc0/fft/fftnd_impl.h notice)
string(FIND "${notice}" "\n#" end)
string(SUBSTRING "${notice}" 0 ${end} notice)
set(HEDDLE_DUCC_NOTICE ${ducc_root}/notice.txt CACHE INTERNAL "")
file(WRITE ${HEDDLE_DUCC_NOTICE} "${notice}")
