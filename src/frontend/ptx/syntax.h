// PTX as it is written, before any name or instruction has been looked up.
#pragma once

#include "support/error.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <variant>
#include <vector>

namespace heddle::ptx {

struct Operand {
  enum class Kind : std::uint8_t {
    Name,    ///< A register, a special register or a label. "$0" is an operand of inline PTX.
    Integer, ///< In `bits`.
    Single,  ///< Written 0f..., and so exact.
    Double,
    Vector,  ///< {a, b}
    Address, ///< [a + b], whose terms are its parts.
    Pair,    ///< a|b
  };

  Kind kind = Kind::Integer;
  llvm::StringRef name;
  llvm::StringRef selector; ///< What follows a dot, as in %tid.x or r.b0.
  std::uint64_t bits = 0;
  bool is_negated = false; ///< By '!' or '-'.
  std::vector<Operand> parts;
};

struct Instruction {
  std::optional<Operand> guard;
  llvm::StringRef spelling; ///< Such as "ld.global.u32".
  std::vector<Operand> operands;
};

/// `.reg .u32 name`, or `name<count>` for a numbered family.
struct Declaration {
  llvm::StringRef type;
  llvm::StringRef name;
  std::optional<unsigned> count;
};

struct Label {
  llvm::StringRef name;
};

// A scope may open in one piece of inline PTX and close in another, so these are not nested.
struct OpenScope {};
struct CloseScope {};

using Statement = std::variant<Instruction, Declaration, Label, OpenScope, CloseScope>;

/// The result refers to `text`.
Expected<std::vector<Statement>> parse_statements(llvm::StringRef text);

} // namespace heddle::ptx
