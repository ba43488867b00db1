// The byte encoding of images and messages. Numbers are little-endian at their own width, a
// sequence is a 64-bit count and its elements, a variant is a one-byte index and its value, and a
// struct is its members in order.
#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>

namespace heddle {
namespace encoding {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };
template <class T>
concept Variant = requires { std::variant_size<T>::value; };

/// Calls `visit` with all the members of a plain struct.
template <class T, class Visit> void visit_members(T& value, Visit visit) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto& [... members] = value;
#pragma clang diagnostic pop
  visit(members...);
}

class Writer {
public:
  template <class T> void write(const T& value) {
    if constexpr (Number<T>) {
      append(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (Sequence<T>) {
      write(std::uint64_t{value.size()});
      if constexpr (Number<typename T::value_type>)
        append(std::as_bytes(std::span(value)));
      else
        for (const auto& element : value)
          write(element);
    } else if constexpr (Variant<T>) {
      write(static_cast<std::uint8_t>(value.index()));
      std::visit([this](const auto& held) { this->write(held); }, value);
    } else {
      visit_members(value, [this](const auto&... members) { (this->write(members), ...); });
    }
  }

  Bytes take() { return std::move(bytes_); }

private:
  void append(ByteView bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }

  Bytes bytes_;
};

/// Each `read` returns false on malformed input, having allocated in proportion to the input.
class Reader {
public:
  explicit Reader(ByteView bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  template <class T> bool read(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = 0;
      const bool found = read(byte);
      value = byte != 0;
      return found;
    } else if constexpr (Number<T>) {
      return extract(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (Sequence<T>) {
      return read_sequence(value);
    } else if constexpr (Variant<T>) {
      std::uint8_t index = 0;
      return read(index) && read_alternative(value, index);
    } else {
      bool found = false;
      visit_members(value, [&](auto&... members) { found = (this->read(members) && ...); });
      return found;
    }
  }

private:
  template <class T> bool read_sequence(T& sequence) {
    std::uint64_t count = 0;
    if (!read(count) || count > rest_.size())
      return false;
    if constexpr (Number<typename T::value_type>) {
      sequence.resize(count);
      return extract(std::as_writable_bytes(std::span(sequence)));
    } else {
      while (sequence.size() < count)
        if (!read(sequence.emplace_back()))
          return false;
      return true;
    }
  }

  template <std::size_t Index = 0, class T> bool read_alternative(T& variant, std::size_t index) {
    if constexpr (Index == std::variant_size_v<T>)
      return false;
    else if (index == Index)
      return read(variant.template emplace<Index>());
    else
      return read_alternative<Index + 1>(variant, index);
  }

  bool extract(std::span<std::byte> into) {
    if (into.size() > rest_.size())
      return false;
    std::copy_n(rest_.begin(), into.size(), into.begin());
    rest_ = rest_.subspan(into.size());
    return true;
  }

  ByteView rest_;
};

} // namespace encoding

template <class T> Bytes encode(const T& value) {
  encoding::Writer writer;
  writer.write(value);
  return writer.take();
}

/// Empty unless `bytes` is exactly one encoded T.
template <class T> std::optional<T> decode(ByteView bytes) {
  encoding::Reader reader(bytes);
  T value{};
  if (reader.read(value) && reader.at_end())
    return value;
  return std::nullopt;
}

} // namespace heddle
