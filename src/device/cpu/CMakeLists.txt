heddle_room(device_cpu USES heddle_runtime Boost::context)
