// Branches, ways of ending a thread, and hints to the scheduler.
#include "frontend/ptx/families.h"
#include "frontend/ptx/thread_state.h"

namespace heddle::ptx {
namespace control_lowerings {

void branch(Emitter& ptx) {
  ptx.take("uni");
  const StringRef name = ptx.operand(0).name;
  if (llvm::BasicBlock* target = ptx.scopes().find_label(name))
    ptx.end_block([&] { ptx.CreateBr(target); });
  else
    ptx.fail("there is no label '" + name + "' in sight");
}

void exit(Emitter& ptx) {
  ptx.end_block([&] { exit_thread(ptx); });
}

void trap(Emitter& ptx) { ptx.op(ir::Op::Trap); }

/// PTX allows a sleep of any length up to twice what is asked.
void sleep(Emitter& ptx) { ptx.operand(0); }

/// One kernel never starts before the one before it has ended.
void depend(Emitter& ptx) { ptx.require(!ptx.take_any({"wait", "launch_dependents"}).empty()); }

constexpr Lowering all[] = {
    {"bra", branch}, {"exit", exit},       {"trap", trap},
    {"brkpt", trap}, {"nanosleep", sleep}, {"griddepcontrol", depend},
};

} // namespace control_lowerings

Family control_family() { return control_lowerings::all; }

} // namespace heddle::ptx
