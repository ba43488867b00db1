// Good modules, for fuzzers to change.
#pragma once

#include "ptx/files.h"
#include "ptx/front_end.h"

/// Instructions that the modules lack. All their registers are in `declarations`.
inline constexpr const char* more_instructions = R"(
mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {r,r,r,r}, {r,r}, {r}, {r,r,r,r};
mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {r,r}, {r}, {r}, {r,r};
mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {w,w}, {w}, {w}, {w,w};
wmma.load.a.sync.aligned.row.m16n16k8.tf32 {r,r,r,r}, [w], r;
wmma.load.b.sync.aligned.col.m8n8k32.s4 {r}, [w];
wmma.store.d.sync.aligned.col.m32n8k16.shared.f16 [r], {r,r,r,r};
wmma.mma.sync.aligned.row.col.m8n8k32.s32.u4.u4.s32.satfinite {r,r}, {r}, {r}, {r,r};
ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {r,r}, [r];
movmatrix.sync.aligned.m8n8.trans.b16 r, r;
tex.level.a2d.v4.f32.f32 {r,r,r,r}|p, [w, {r,r,r,r}], r;
tex.grad.2d.v2.f16x2.s32 {r,r}, [w, {r,r}], {r,r}, {r,r};
tld4.g.2d.v4.s32.f32 {r,r,r,r}, [w, {r,r}];
txq.width.b32 r, [w];
suld.b.3d.v2.b16.zero {h,h}, [w, {r,r,r,r}];
sured.b.add.1d.u32.trap [w, {r}], r;
shfl.sync.bfly.b32 r|p, r, 1, 31, -1;
vote.sync.uni.pred p, !p, r;
match.all.sync.b64 r|p, w, r;
redux.sync.min.s32 r, r, r;
atom.acquire.cta.shared.cas.b16 h, [r], h, h;
ld.relaxed.gpu.v2.u64 {w,w}, [w];
st.release.sys.b128 [w], q;
fence.sc.gpu;
mbarrier.test_wait.parity.shared.b64 p, [r], r;
cp.async.ca.shared.global [r], [w], 8, p;
fma.rz.ftz.sat.f32 r, r, r, 1.5;
div.rp.f64 w, w, w;
ex2.approx.f16x2 r, r;
setp.ltu.or.bf16x2 p|p, r, r, p;
set.ne.f16.s64 h, w, w;
slct.u16.f32 h, h, h, r;
testp.normal.f64 p, w;
cvt.rni.sat.s16.f64 h, w;
cvt.rm.bf16.u64 h, w;
cvt.rna.tf32.f32 r, r;
mov.b128 {w,w}, q;
madc.hi.cc.s64 w, w, w, w;
mul24.hi.s32 r, r, r;
dp2a.hi.u32.s32 r, r, r, r;
shf.r.clamp.b32 r, r, r, r;
bfi.b64 w, w, w, r, 200;
lop3.b32 r, r, r, r, 0x80;
prmt.b32.f4e r, r, r, r;
szext.wrap.s32 r, r, r;
vshl.u32.s32.u32.clamp.max r, r.h1, r, r;
alloca.u64 w, w, 16;
createpolicy.fractional.L2::evict_last.b64 w, 0.5;
abs.s32 r, r; neg.ftz.f32 r, r; min.NaN.f16x2 r, r, r; rem.s64 w, w, w; sad.u32 r, r, r, r;
rcp.rn.f64 w, w; sqrt.rz.f32 r, r; rsqrt.approx.f32 r, r; sin.approx.f32 r, r; tanh.approx.f16 h, h;
bmsk.clamp.b32 r, r, r; brev.b64 w, w; shl.b16 h, h, r; xor.pred p, p, p; copysign.f32 r, r, r;
subc.cc.u32 r, r, r; mad24.lo.u32 r, r, r, r; dp4a.u32.s32 r, r, r, r;
vadd2.s32.u32.u32.sat r.h0, r.h10, r.h32, r; vabsdiff4.u32.u32.u32.add r, r.b3210, r, r;
activemask.b32 r; membar.gl; nanosleep.u32 r; prefetch.global.L2 [w]; ldu.global.u32 r, [w]; trap;
stacksave.u64 w; stackrestore.u64 w;
sust.b.2d.v2.b32.clamp [w, {r,r}], {r,r}; suq.height.b32 r, [w];
)";
inline constexpr const char* declarations =
    ".reg .pred p; .reg .b16 h; .reg .b32 r; .reg .b64 w; .reg .b128 q;";

inline constexpr const char* more_directives = R"(
.global .attribute(.managed) .align 8 .u32 total[2][2] = {{1}, {2, 3}};
.func stop() .noreturn { .pragma "nounroll"; trap; }
.entry a() .maxntid 64, 2 .minnctapersm 2 .maxnreg 32 { call stop; }
.entry b(.param .align 8 .b8 block[24]) .reqntid 32 { ret; }
)";

/// A module that has just these instructions.
inline std::string module_around(std::string_view instructions) {
  return fmt::format("{}.entry k() {{{}{}}}", ptx_header, declarations, instructions);
}

inline std::vector<std::string> seed_modules() {
  std::vector<std::string> seeds;
  for (const std::filesystem::path& file : module_files())
    seeds.push_back(read_text(file));
  std::istringstream lines(more_instructions);
  for (std::string line; std::getline(lines >> std::ws, line);)
    seeds.push_back(module_around(line));
  seeds.push_back(ptx_header + std::string(more_directives));
  return seeds;
}
