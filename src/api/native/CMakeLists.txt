heddle_room(native USES heddle_cudart)
