// Copies and fills, cut into pieces that a driver accepts. The context has been entered.
#pragma once

#include "device/driver/context.h"

namespace heddle::driver {

Result submit(Context& context, const Copy& copy, StreamHandle stream);
Result submit(Context& context, const Fill& fill, StreamHandle stream);

template <class Byte> ByteView bytes_spanned(const Pitched<Byte>& box, Extent extent) {
  return {box.start, *box.span(extent)};
}

} // namespace heddle::driver
