heddle_room(device_driver USES heddle_runtime ${CMAKE_DL_LIBS})
