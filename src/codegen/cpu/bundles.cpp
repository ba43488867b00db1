#include "codegen/cpu/bundles.h"

#include "codegen/cpu/access.h"
#include "codegen/cpu/memory_space.h"
#include "codegen/cpu/shape_rules.h"
#include "ir/rewrite.h"

#include <list>
#include <map>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// An address, less its constant part. Two with the same terms are a known distance apart.
struct Place {
  std::map<const Value*, std::int64_t> terms; ///< With their factors.
  std::int64_t offset = 0;

  Place(const Value& address, const Shapes& shapes) {
    const bool is_small = shapes.is_in_small_object(address);
    const Value* root = address.stripPointerCasts();
    while (const auto* step = dyn_cast<GetElementPtrInst>(root)) {
      SmallMapVector<Value*, APInt, 4> indices;
      APInt constant(64, 0);
      if (!step->collectOffset(step->getDataLayout(), 64, indices, constant))
        break;
      offset += constant.getSExtValue();
      for (const auto& [index, factor] : indices)
        add_index(*index, factor.getSExtValue(), is_small && is_near_object(*step));
      root = step->getPointerOperand()->stripPointerCasts();
    }
    terms[root] = 1;
  }

private:
  /// Within a small object, an index of 32 bits cannot have wrapped between two accesses.
  void add_index(const Value& index, std::int64_t factor, bool cannot_wrap) {
    using namespace PatternMatch;
    const Value* rest = &index;
    if (const Value* narrow = nullptr; cannot_wrap && match(rest, m_ZExtOrSExt(m_Value(narrow))) &&
                                       narrow->getType()->isIntegerTy(32))
      rest = narrow;
    add_term(*rest, factor);
  }

  void add_term(const Value& value, std::int64_t factor, unsigned depth = 0) {
    using namespace PatternMatch;
    constexpr unsigned deepest = 5;
    const Value* left = nullptr;
    const Value* right = nullptr;
    const APInt* constant = nullptr;
    const bool may_descend = depth < deepest && isInt<24>(factor);
    if (match(&value, m_APInt(constant)) && constant->isSignedIntN(24) && isInt<32>(factor)) {
      offset += constant->getSExtValue() * factor;
    } else if (may_descend && match(&value, m_AddLike(m_Value(left), m_Value(right)))) {
      add_term(*left, factor, depth + 1);
      add_term(*right, factor, depth + 1);
    } else if (may_descend && match(&value, m_Mul(m_Value(left), m_APInt(constant))) &&
               constant->isSignedIntN(16)) {
      add_term(*left, factor * constant->getSExtValue(), depth + 1);
    } else if (may_descend && match(&value, m_Shl(m_Value(left), m_APInt(constant))) &&
               constant->ult(16)) {
      add_term(*left, factor << constant->getZExtValue(), depth + 1);
    } else {
      terms[&value] += factor;
    }
  }
};

/// Loads, or stores, that may all move to one point of their block.
struct Run {
  decltype(Place::terms) terms;
  MemorySpace space;
  bool stores;
  std::int64_t element_bytes;
  std::map<std::int64_t, Instruction*> members = {}; ///< By offset.
};

constexpr std::int64_t widest_bundle = 16;

bool may_overlap(MemorySpace first, MemorySpace second) {
  return first == second || first == MemorySpace::Unknown || second == MemorySpace::Unknown;
}

/// How many bytes apart the lanes are, as far as bundling cares; 0 if it has nothing to gain.
std::int64_t room_of(const Instruction& access, const Shapes& shapes) {
  const auto* load = dyn_cast<LoadInst>(&access);
  const auto* store = dyn_cast<StoreInst>(&access);
  if (!(load && load->isSimple()) && !(store && store->isSimple()))
    return 0;
  const Access how = Access::of(access, shapes);
  const auto bytes =
      static_cast<std::int64_t>(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
  if (how.kind == Access::Kind::Scattered)
    return widest_bundle;
  return how.kind == Access::Kind::Spaced && how.spacing > 1 ? how.spacing * bytes : 0;
}

std::list<Run> find_runs(BasicBlock& block, const Shapes& shapes) {
  std::list<Run> open;
  std::list<Run> closed;
  for (Instruction& instruction : block) {
    if (!instruction.mayReadOrWriteMemory())
      continue;
    const Value* address = accessed_address(instruction);
    const MemorySpace space = address && !instruction.isAtomic() && !instruction.isVolatile()
                                  ? space_of(*address)
                                  : MemorySpace::Unknown;
    const Run* own = nullptr;
    if (room_of(instruction, shapes) != 0) {
      const Place place(*address, shapes);
      const Run wanted{place.terms, space, isa<StoreInst>(instruction),
                       static_cast<std::int64_t>(
                           block.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction)))};
      auto run = find_if(open, [&](const Run& each) {
        return each.terms == wanted.terms && each.stores == wanted.stores &&
               each.element_bytes == wanted.element_bytes &&
               (each.members.begin()->first - place.offset) % each.element_bytes == 0 &&
               !each.members.contains(place.offset);
      });
      if (run == open.end())
        run = open.insert(run, wanted);
      run->members[place.offset] = &instruction;
      own = &*run;
    }
    for (auto next = open.begin(); next != open.end();)
      if (const auto run = next++; &*run != own && may_overlap(run->space, space) &&
                                   (run->stores || instruction.mayWriteToMemory()))
        closed.splice(closed.end(), open, run);
  }
  closed.splice(closed.end(), open);
  return closed;
}

/// Replaces accesses to consecutive elements with bundles of `count`. The last may overlap the one
/// before it.
void bundle(ArrayRef<Instruction*> members, unsigned count, unsigned element_bytes) {
  const bool stores = isa<StoreInst>(members.front());
  const auto is_earlier = [](const Instruction* a, const Instruction* b) {
    return a->comesBefore(b);
  };
  const auto* const anchor =
      stores ? max_element(members, is_earlier) : min_element(members, is_earlier);
  IRBuilder<> builder(*anchor);
  IntegerType* element = builder.getIntNTy(8 * element_bytes);
  const bool is_vector = std::int64_t{count} * element_bytes == widest_bundle;
  Type* whole = is_vector ? static_cast<Type*>(FixedVectorType::get(element, count))
                          : builder.getIntNTy(8 * element_bytes * count);

  for (std::size_t next = 0; next < members.size(); next += count) {
    const std::size_t first = std::min(next, std::max<std::size_t>(members.size(), count) - count);
    Value* address = builder.CreatePtrAdd(
        getLoadStorePointerOperand(*anchor),
        builder.getInt64((first - (anchor - members.begin())) * element_bytes));
    const Align alignment = getLoadStoreAlignment(members[first]);
    Value* value = stores
                       ? Constant::getNullValue(whole)
                       : static_cast<Value*>(builder.CreateAlignedLoad(whole, address, alignment));
    for (const auto [position, member] : enumerate(members.drop_front(first).take_front(count))) {
      const std::uint64_t shift = 8 * position * element_bytes;
      if (stores) {
        Value* part =
            builder.CreateFreeze(builder.CreateBitOrPointerCast(member->getOperand(0), element));
        value = is_vector ? builder.CreateInsertElement(value, part, position)
                          : builder.CreateOr(
                                builder.CreateShl(builder.CreateZExt(part, whole), shift), value);
      } else {
        Value* part = is_vector ? builder.CreateExtractElement(value, position)
                                : builder.CreateTrunc(builder.CreateLShr(value, shift), element);
        member->replaceAllUsesWith(builder.CreateBitOrPointerCast(part, member->getType()));
      }
    }
    if (stores)
      builder.CreateAlignedStore(value, address, alignment);
  }
  for (Instruction* member : members)
    member->eraseFromParent();
}

struct Bundle {
  SmallVector<Instruction*> members;
  unsigned count;
  unsigned element_bytes;
};

void cut_into_bundles(const Run& run, const Shapes& shapes, std::vector<Bundle>& bundles) {
  for (auto next = run.members.begin(); next != run.members.end();) {
    SmallVector<Instruction*> members;
    for (std::int64_t offset = next->first; next != run.members.end() && next->first == offset;
         offset += run.element_bytes)
      members.push_back(next++->second);
    // Reading the unused member of a float4 costs less than leaving it out.
    if (!run.stores && members.size() == 3 && run.element_bytes == 4 &&
        getLoadStoreAlignment(members.front()) >= widest_bundle) {
      bundles.push_back({members, 4, 4});
      continue;
    }
    const std::int64_t room = room_of(*members.front(), shapes);
    // Vectors of narrow elements would take too many shuffles.
    const std::int64_t widest = run.element_bytes < 4 ? 4 : widest_bundle;
    const auto count = bit_floor<std::uint64_t>(std::min<std::int64_t>(
        static_cast<std::int64_t>(members.size()), std::min(room, widest) / run.element_bytes));
    const bool loses_spacing =
        room < widest_bundle &&
        room % (static_cast<std::int64_t>(std::max<std::uint64_t>(count, 1)) * run.element_bytes) !=
            0;
    if (count > 1 && !loses_spacing)
      bundles.push_back(
          {members, static_cast<unsigned>(count), static_cast<unsigned>(run.element_bytes)});
  }
}

} // namespace

bool bundle_accesses(Function& region, const Shapes& shapes) {
  std::vector<Bundle> bundles;
  for (BasicBlock& block : region)
    for (const Run& run : find_runs(block, shapes))
      cut_into_bundles(run, shapes, bundles);
  for (const Bundle& each : bundles)
    bundle(each.members, each.count, each.element_bytes);
  if (!bundles.empty())
    ir::run_passes(region, "dce");
  return !bundles.empty();
}

} // namespace heddle::cpu
