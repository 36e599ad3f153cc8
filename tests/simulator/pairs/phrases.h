// What random kernels are made of. In a phrase,
//   $r $d $f $p  read a 32-bit, 64-bit, FP32 or predicate variable, and $R $D $F $P write one
//   $i           is $r or a constant, and $n a number below 32
//   $0 to $9     are the phrase's own 32-bit registers, $a to $c its 64-bit ones, $q its predicate
//   $L           is its label, and $M the mask of the lanes that run it
//   {x|y}        is one of these, and [[x]] stands for {x}
#pragma once

#include <string>
#include <vector>

namespace warpsim {

using Phrases = std::vector<std::string>;

inline const Phrases kArithmetic{
    "{add|sub|mul.lo|mul.hi|min|max}.{s|u}32 $R, $r, $i;",
    "{and|or|xor|xor}.b32 $R, $r, $i;",
    "{shl.b|shr.u|shr.s}32 $R, $r, $n;",
    "mad.lo.s32 $R, $r, $i, $i;",
    "mov.b32 $R, $i;",
    "add.s32 $0, $r, $i; add.s32 $R, $0, $i;",
    "{and|or|xor}.b32 $0, $r, $i; {and|or|xor}.b32 $R, $0, $r;",
    "shl.b32 $0, $r, $n; {or.b|add.s}32 $R, $0, $n;",
    "{neg|abs}.s32 $0, $r; {add|sub|min}.s32 $R, $r, $0;",
    "mov.b32 $0, $r; mov.b32 $R, $i; xor.b32 $R, $0, $r;",
    "mad.lo.s32 $0, %block, $n, %turns; xor.b32 $1, $0, $n; add.s32 $R, $1, $r;",
    "{div|rem}.{s|u}32 $R, $r, $i;",
    "{popc|clz|brev|not}.b32 $R, $r;",
    "bfe.{s|u}32 $R, $r, $n, $n;",
    "{prmt|shf.l.wrap}.b32 $R, $r, $r, $i;",
    "setp.{lt|ge|eq|ne}.{s|u}32 $P, $r, $i;",
    "and.b32 $0, $r, $n; setp.{eq|ne}.{and|or}.s32 $P, $0, 0, $p;",
    "{and|or|xor}.pred $P, $p, $p;",
    "selp.b32 $R, $i, $i, $p;",
    "@{|!}$p {add|sub}.s32 $R, $r, $i;",
    "{add|sub|mul.lo|min|div}.{s|u}64 $D, $d, $d;",
    "mul.wide.{s|u}32 $a, $r, $i; add.s64 $D, $d, $a;",
    "cvt.{s64.s32|u64.u32} $a, $r; shl.b64 $b, $a, $n; add.s64 $D, $b, $d;",
    "shr.{s|u}64 $a, $d, $n; cvt.u32.u64 $R, $a;",
    "mov.b64 $D, [[$r, $r]];",
    "cvt.rn.f32.s32 $0, $r; mul.rn.f32 $F, $0, 0f30000000;",
    "{add|sub|mul|div}.{rn|rz}{|.ftz}.f32 $F, $f, $f;",
    "mul.f32 $0, $f, $f; {add|sub}.f32 $F, $0, $f;",
    "{neg|abs}.f32 $0, $f; fma.rn.f32 $F, $0, $f, $f;",
    "{min|max}.f32 $F, $f, $r;",
    "{sqrt.rn|rcp.rn|ex2.approx|sin.approx}.f32 $F, $f;",
    "{mov.b32|cvt.rzi.s32.f32} $R, $f;",
    "setp.{lt|geu|nan}.f32 $P, $f, $f;",
    "cvt.f64.f32 $a, $f; fma.rn.f64 $b, $a, $a, $d; cvt.rn.f32.f64 $F, $b;",
    "{add|mul}.rn.f64 $D, $d, $d;",
    "fma.rn.f16x2 $R, $r, $r, $r;",
};

// In these, $S is a state space, and $A an address in it that has 16 bytes and is aligned to them.
inline const Phrases kLoads{
    "ld$S.u32 $R, [$A+{0|4|8|12}];",
    "@{|!}$p ld$S.u32 $R, [$A+{0|4|8|12}];",
    "ld$S.{u8|s8|u16|s16} $R, [$A+{0|2|6|14}];",
    "ld$S.u64 $D, [$A+{0|8}];",
    "ld$S.v4.u32 [[$0, $1, $2, $3]], [$A]; xor.b32 $R, $0, $3; sub.s32 $R, $1, $2;",
    "ld$S.u32 $0, [$A]; ld$S.u32 $1, [$A+4]; ld$S.u32 $R, [$A+{8|12}]; sub.s32 $R, $0, $1;",
};
inline const Phrases kStores{
    "st$S.u32 [$A+{0|4|8|12}], $r;",
    "@{|!}$p st$S.u32 [$A+{0|4|8|12}], $r;",
    "st$S.{u8|u16} [$A+{0|2|6|14}], $r;",
    "st$S.u64 [$A+{0|8}], $d;",
    "st$S.v4.u32 [$A], [[$r, $r, $r, $r]];",
    "ld$S.u32 $0, [$A]; st$S.{u8|u32} [$A+{0|4}], $r; ld$S.u32 $1, [$A+4]; sub.s32 $R, $0, $1;",
};
inline const Phrases kOrderedLoads{
    "ld.{volatile|relaxed.gpu|acquire.gpu|acquire.cta}$S.u32 $R, [$A+{0|4|8|12}];",
};
inline const Phrases kOrderedStores{
    "st.{volatile|relaxed.gpu|release.gpu}$S.u32 [$A+{0|4|8|12}], $r;",
    "{|@$p }atom$S.{add.u32|exch.b32|inc.u32|max.s32} $R, [$A+{0|4|8|12}], $r;",
    "atom$S.cas.b32 $R, [$A], {0|$r}, $r;",
    "red$S.add.u64 [$A+8], $d;",
};
inline const Phrases kTableLoads{
    "ld.global{.nc|.cg|.L2::64B|.L2::128B}.u32 $R, [$A+{0|12}];",
    "prefetch.global.{L1|L2} [$A];",
    "add.u32 $0, %shared, {0|4}; cp.async.ca.shared.global [$0], [$A], 4; cp.async.wait_all;",
};

// Each word of the 32 bytes at $A has one operation.
inline const Phrases kSums{
    "{|@$p }red$S.add.u32 [$A], $r;",
    "atom$S.add.u32 $0, [$A], $r;",
    "{red$S.max.s32|atom$S.max.s32 $0,} [$A+4], $r;",
    "red$S.xor.b32 [$A+8], $r;",
    "and.b32 $0, $r, 3; cvt.rn.f32.u32 $1, $0; red$S.add.f32 [$A+12], $1;",  // exact
    "red$S.add.u64 [$A+16], $d;",
    "atom$S.add.u32 $0, [$A+24], 1; red$S.add.u32 [$A+28], $0;",  // the sum of all tickets
};

// A lane that takes no part has no value to give.
inline const Phrases kExchanges{
    ("vote.sync.ballot.b32 $0, %true, $M; and.b32 $1, $r, 31; shfl.sync.idx.b32 $2, $r, $1, 31, "
     "$M; "
     "bfe.u32 $3, $0, $1, 1; mul.lo.u32 $R, $2, $3;"),
    ("vote.sync.ballot.b32 $0, %true, $M; mov.u32 $4, $n; xor.b32 $1, %lane, $4; "
     "shfl.sync.bfly.b32 $2, $r, $4, 31, $M; bfe.u32 $3, $0, $1, 1; mul.lo.u32 $R, $2, $3;"),
    ("vote.sync.ballot.b32 $0, %true, $M; add.u32 $1, %lane, 2; shfl.sync.down.b32 $2, $r, 2, 31, "
     "$M; bfe.u32 $3, $0, $1, 1; mul.lo.u32 $R, $2, $3;"),
    "vote.sync.ballot.b32 $R, $p, $M;",
    "vote.sync.{all|any|uni}.pred $P, $p, $M;",
    "redux.sync.{add.s32|min.u32|xor.b32} $R, $r, $M;",
    "bar.warp.sync $M;",
};

inline const Phrases kOthers{
    "membar.{cta|gl};",
    "nanosleep.u32 $n;",
    "ld.const.u32 $R, [constants+{0|4|132|508}];",
    ("and.b32 $0, $r, {4|124|508}; cvt.u64.u32 $a, $0; mov.u64 $b, constants; add.u64 $c, $a, $b; "
     "ld.const.u32 $R, [$c];"),
    ("[[ .param .b32 x; .param .b32 y; st.param.b32 [x], $r; call (y), {steps|depth}, (x); "
     "ld.param.b32 $R, [y]; ]]"),
};

inline const std::string kProduct =
    "mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 [[$0, $1, $2, $3]], [[$r, $r]], [[$r]], "
    "[[$r, $r, $r, $r]]; xor.b32 $R, $0, $3; sub.s32 $R, $1, $2;";

// One thread of each block adds to a word with plain accesses, under a lock.
inline const std::string kLockedSum =
    "setp.ne.u32 $q, %thread, 0; @$q bra $L_past; "
    "$L: atom.acquire.gpu.global.cas.b32 $0, [%sums+4088], 0, 1; setp.ne.u32 $q, $0, 0; @$q bra "
    "$L; "
    "ld.global.u32 $1, [%sums+4092]; add.u32 $2, $1, $r; st.global.u32 [%sums+4092], $2; "
    "{st.release.gpu.global.u32|membar.gl; atom.global.exch.b32 $3,} [%sums+4088], 0; $L_past:";

inline const std::string kFunctions = R"(
.func (.param .b32 y) steps(.param .b32 x) {
  .reg .b32 %a, %b;
  .reg .pred %p;
  ld.param.b32 %a, [x];
  and.b32 %b, %a, 3;
again:
  mad.lo.u32 %a, %a, 5, %b;
  sub.s32 %b, %b, 1;
  setp.gt.s32 %p, %b, 0;
  @%p bra again;
  st.param.b32 [y], %a;
  ret;
}
.func (.param .b32 y) depth(.param .b32 x) {
  .reg .b32 %a, %b;
  .reg .pred %p;
  ld.param.b32 %a, [x];
  and.b32 %b, %a, 3;
  setp.eq.u32 %p, %b, 0;
  @%p bra done;
  sub.u32 %b, %a, 1;
  { .param .b32 u; .param .b32 v; st.param.b32 [u], %b; call (v), depth, (u); ld.param.b32 %b, [v]; }
  mad.lo.u32 %a, %b, 3, %a;
done:
  st.param.b32 [y], %a;
  ret;
}
)";

}  // namespace warpsim
