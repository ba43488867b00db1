heddle_room(runtime USES heddle_protocol)
