# Thrust, CUB and libcu++, unmodified, from NVIDIA's package. Sets cccl_folders.

set(cccl_package nvidia-cuda-cccl-cu12==12.9.27) # CCCL 2.8.2
set(cccl_root ${PROJECT_BINARY_DIR}/packages/cccl)
set(cccl_headers ${cccl_root}/nvidia/cuda_cccl/include)

if(NOT EXISTS ${cccl_headers})
  message(STATUS "Installing ${cccl_package} in ${cccl_root}")
  execute_process(COMMAND python3 -m pip install --quiet --disable-pip-version-check --no-deps
                          --root-user-action=ignore --target ${cccl_root} ${cccl_package})
endif()
if(NOT EXISTS ${cccl_headers})
  message(WARNING "pip could not install ${cccl_package}, so programs will lack Thrust and CUB")
  return()
endif()

# These four are not open source. Heddle has its own <cuda/pipeline>.
file(REMOVE ${cccl_headers}/cuda/annotated_ptr ${cccl_headers}/cuda/std/detail/__access_property
            ${cccl_headers}/cuda/std/detail/__annotated_ptr)
file(CONFIGURE OUTPUT ${cccl_headers}/cuda/pipeline CONTENT "#include <heddle/cuda/pipeline.h>\n")

set(cccl_folders cub cuda nv thrust)
list(TRANSFORM cccl_folders PREPEND ${cccl_headers}/)
