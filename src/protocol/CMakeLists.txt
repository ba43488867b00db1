heddle_room(protocol USES heddle_support)
