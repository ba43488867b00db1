heddle_room(checker USES heddle_runtime)
