#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::fusion {

/// Makes an image whose one kernel carries out a plan.
Expected<ImageReply> fuse(const FuseRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::fusion
