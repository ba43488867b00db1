// How a type of texel is divided into channels. This is part of cuda_runtime.h.
#pragma once

namespace heddle {

template <class Texel> struct Channels {
  static const int count = 0;
  typedef char Channel;
};

#define HEDDLE_CHANNELS(Texel, Type, channels)                                                     \
  template <> struct Channels<Texel> {                                                             \
    static const int count = sizeof(Type) <= 4 ? channels : 0;                                     \
    typedef Type Channel;                                                                          \
  };
#define HEDDLE_CHANNEL_FAMILY(name, Type)                                                          \
  HEDDLE_CHANNELS(Type, Type, 1)                                                                   \
  HEDDLE_CHANNELS(name##1, Type, 1)                                                                \
  HEDDLE_CHANNELS(name##2, Type, 2) HEDDLE_CHANNELS(name##4, Type, 4)

HEDDLE_FOR_EACH_VECTOR_FAMILY(HEDDLE_CHANNEL_FAMILY)
HEDDLE_CHANNELS(char, char, 1)

#undef HEDDLE_CHANNEL_FAMILY
#undef HEDDLE_CHANNELS

inline cudaChannelFormatDesc channel_format(int count, int bits, cudaChannelFormatKind kind) {
  return cudaCreateChannelDesc(count > 0 ? bits : 0, count > 1 ? bits : 0, count > 2 ? bits : 0,
                               count > 3 ? bits : 0, count > 0 ? kind : cudaChannelFormatKindNone);
}

} // namespace heddle

template <class Texel> cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename heddle::Channels<Texel>::Channel Channel;
  return heddle::channel_format(heddle::Channels<Texel>::count, 8 * sizeof(Channel),
                                Channel(0.5) > 0  ? cudaChannelFormatKindFloat
                                : Channel(-1) > 0 ? cudaChannelFormatKindUnsigned
                                                  : cudaChannelFormatKindSigned);
}

#define HEDDLE_HALF_CHANNELS(suffix, count)                                                        \
  inline cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() {                               \
    return heddle::channel_format(count, 16, cudaChannelFormatKindFloat);                          \
  }

HEDDLE_HALF_CHANNELS(, 1)
HEDDLE_HALF_CHANNELS(1, 1)
HEDDLE_HALF_CHANNELS(2, 2)
HEDDLE_HALF_CHANNELS(4, 4)

#undef HEDDLE_HALF_CHANNELS
