heddle_room(device_opencl USES heddle_device_driver)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(heddle_device_opencl SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
