heddle_room(protocol USES heddle_support)
target_include_directories(heddle_protocol PUBLIC ${PROJECT_SOURCE_DIR}/include)
