#include "array/fuser/arrange.h"

#include <ranges>

namespace heddle::arrays {
namespace {

using fusion::grid_loop;
using fusion::none;
using fusion::Step;
using Form = Sketch::Form;

class Arrangement {
public:
  Arrangement(Sketch& sketch, const DeviceProperties& device)
      : sketch_(sketch), plan_(sketch.plan), device_(device), axes_(plan_.loops.size()) {}

  void run() {
    if (std::ranges::count(sketch_.variables, grid_loop, &Sketch::Variable::loop) == 0)
      sketch_.variables.push_back({1, grid_loop});
    for (const Id variable : ids_of(sketch_.variables))
      axes_[sketch_.variables[variable].loop].push_back(variable);
    for (const Id loop : ids_of(plan_.loops)) {
      if (may_reorder(loop))
        put_contiguous_last(axes_[loop]);
      join(axes_[loop]);
      if (loop != grid_loop && may_reorder(loop))
        make_last_long(axes_[loop]);
    }
    spread_across_lanes();
    if (!tile())
      choose_block();
    write_axes();
  }

private:
  using Variables = PerAxis<Id>;

  Index& extent(Id variable) const { return sketch_.variables[variable].extent; }
  Variables& grid() { return axes_[grid_loop]; }
  auto inner_loops() const { return ids_of(plan_.loops) | std::views::drop(1); }

  /// One thread's sum of more floats than this would lose digits.
  bool is_long(Id variable) const { return extent(variable) > 256; }

  // The order of axes.

  /// Where there are reductions, reads matter more than writes.
  bool may_reorder(Id loop) const {
    if (axes_[loop].size() < 2)
      return false;
    return std::ranges::any_of(plan_.steps, [&](const Step& step) {
      return step.kind == Step::Kind::Reduce &&
             (loop == grid_loop ? plan_.steps.back().loop == grid_loop : step.loop == loop);
    });
  }

  void put_contiguous_last(Variables& axes) const {
    const auto contiguous_reads = [&](Id variable) {
      return std::ranges::count_if(sketch_.forms, [&](const Form& form) {
        return form.use == Form::Use::Read && std::abs(form.stride(variable)) == 1;
      });
    };
    const auto best = std::ranges::max_element(axes, {}, contiguous_reads);
    if (contiguous_reads(*best) > contiguous_reads(axes.back()))
      std::rotate(best, best + 1, axes.end());
  }

  void make_last_long(Variables& axes) const {
    const auto longest = std::ranges::max_element(axes, {}, [&](Id each) { return extent(each); });
    if (extent(axes.back()) < warp_size && is_long(*longest))
      std::rotate(longest, longest + 1, axes.end());
  }

  void join(Variables& axes) {
    for (std::size_t place = axes.size() - 1; place > 0; --place) {
      const Id outer = axes[place - 1];
      const Id inner = axes[place];
      const auto lies_evenly = [&](const Form& form) {
        return form.stride(outer) == form.stride(inner) * extent(inner);
      };
      if (sketch_.variables[inner].limit != none ||
          !std::ranges::all_of(sketch_.forms, lies_evenly))
        continue;
      if (const Id limit = sketch_.variables[inner].limit = sketch_.variables[outer].limit;
          limit != none) {
        Form& form = sketch_.forms[limit];
        sketch_.arguments[form.argument] *= extent(inner);
        for (Index& step : form.strides.steps)
          step *= extent(inner);
      }
      extent(inner) *= extent(outer);
      axes.erase(axes.begin() + place - 1);
    }
  }

  // Lanes.

  /// How many of a loop's accesses would be scattered, were lanes to go along `variable`.
  long scattered_accesses(Id loop, Id variable) const {
    return std::ranges::count_if(sketch_.forms, [&](const Form& form) {
      return form.use != Form::Use::Value && std::abs(form.stride(variable)) > 1 &&
             std::ranges::any_of(axes_[loop], [&](Id own) { return form.stride(own) != 0; });
    });
  }

  bool prefers_lanes(Id loop) {
    Index threads = 1;
    for (const Id variable : grid())
      threads *= extent(variable);
    if (threads < warp_size / 2)
      return true;
    const Id last = axes_[loop].back();
    const long in_loop = scattered_accesses(loop, last);
    const long in_grid = scattered_accesses(loop, grid().back());
    return extent(last) >= warp_size &&
           (in_loop < in_grid ||
            (in_loop == in_grid && (is_long(last) || threads < 256 * device_.processors)));
  }

  /// Of loops within each other, only one can have the lanes.
  bool is_free(Id loop) const {
    for (const Id other : inner_loops())
      if (plan_.loops[other].across_lanes &&
          (plan_.is_within(loop, other) || plan_.is_within(other, loop)))
        return false;
    return true;
  }

  void spread_across_lanes() {
    for (const Id loop : inner_loops() | std::views::reverse)
      plan_.loops[loop].across_lanes = is_free(loop) && prefers_lanes(loop);
    // The lanes would otherwise all do the same.
    if (plan_.is_by_warps())
      for (const Id loop : inner_loops())
        plan_.loops[loop].across_lanes |= is_free(loop);
  }

  // Blocks.

  /// Makes square blocks, if that lets a read that is scattered along the last axis go through
  /// shared memory.
  bool tile() {
    const Index side = device_.prefers_long_runs ? 32 : 16;
    if (plan_.loops.size() > 1 || grid().size() < 2 || extent(grid().back()) < side)
      return false;
    const auto is_transposed = [&](const Form& form, Id variable) {
      return form.use == Form::Use::Read && std::abs(form.stride(variable)) == 1 &&
             std::abs(form.stride(grid().back())) >= side && extent(variable) >= side;
    };
    const auto across = std::ranges::find_if(grid(), [&](Id variable) {
      return std::ranges::any_of(sketch_.forms,
                                 [&](const Form& form) { return is_transposed(form, variable); });
    });
    if (across == grid().end())
      return false;
    std::rotate(across, across + 1, grid().end() - 1);

    std::size_t bytes = 0;
    for (const Form& form : sketch_.forms) {
      if (!is_transposed(form, grid().end()[-2]))
        continue;
      bytes += side * (side + 1) * itemsize(form.node->type);
      if (bytes <= device_.default_shared_bytes / 2)
        plan_.steps[form.step].kind = Step::Kind::TiledLoad;
    }
    plan_.block_x = plan_.block_y = side;
    return true;
  }

  /// Each shape is compiled apart, so there are few.
  void choose_block() {
    if (plan_.is_by_warps()) {
      plan_.block_x = warp_size;
      plan_.block_y = device_.prefers_long_runs ? 1 : 4;
      return;
    }
    const Index threads = std::min<Index>(
        device_.max_threads, device_.prefers_long_runs && plan_.loops.size() == 1 ? 1024 : 256);
    const Index row = extent(grid().back());
    plan_.block_x = grid().size() == 1 || row > 512 ? threads
                    : row > 128                     ? std::min<Index>(threads, 256)
                    : row > 8                       ? 32
                                                    : 4;
    plan_.block_y = threads / plan_.block_x;
  }

  /// Unrolling a short loop lets what it reads be kept in registers throughout the loop around it.
  bool is_unrolled(Id loop) const {
    const Id parent = plan_.loops[loop].parent;
    return loop != grid_loop && parent != grid_loop && !plan_.is_by_warps() &&
           axes_[loop].size() == 1 && extent(axes_[loop][0]) <= 32 &&
           std::ranges::count(plan_.loops, loop, &fusion::Loop::parent) == 0;
  }

  void write_axes() {
    for (const Id loop : ids_of(plan_.loops))
      for (const Id variable : axes_[loop]) {
        const Id limit = sketch_.variables[variable].limit;
        fusion::Axis axis{.loop = loop,
                          .limit = limit == none ? none : sketch_.forms[limit].argument};
        if (is_unrolled(loop))
          axis.unrolled = extent(variable);
        else
          axis.extent = sketch_.add_argument(extent(variable));
        write_strides(variable, plan_.axes.size());
        plan_.axes.push_back(axis);
      }
    plan_.arguments = sketch_.arguments.size();

    sketch_.blocks = 1;
    for (std::size_t back = 0; const Id variable : grid() | std::views::reverse)
      sketch_.blocks *= native::detail::divide_up(extent(variable), plan_.span(back++));
  }

  void write_strides(Id variable, Id axis) {
    for (const Form& form : sketch_.forms)
      if (const Index step = form.stride(variable); std::abs(step) == 1)
        plan_.strides.push_back({form.argument, axis, none, static_cast<std::int16_t>(step)});
      else if (step != 0)
        plan_.strides.push_back({form.argument, axis, sketch_.add_argument(step)});
  }

  Sketch& sketch_;
  fusion::Plan& plan_;
  const DeviceProperties& device_;
  boost::container::small_vector<Variables, 4> axes_; ///< For each loop.
};

} // namespace

void arrange(Sketch& sketch, const DeviceProperties& device) { Arrangement(sketch, device).run(); }

} // namespace heddle::arrays
