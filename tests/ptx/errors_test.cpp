#include "ptx_text.h"

namespace warpsim::ptx {

TEST_CASE("A mistake in a statement is named with its place") {
  const std::pair<const char*, const char*> cases[] = {
      {"ad.s32 %r1, %r2, 1;", "k.ptx:2:1: error: unknown instruction 'ad.s32'"},
      {"add.s32 %r1, %r2;", "2:1: error: 'add.s32' takes 3 operands, not 2"},
      {"add.s32 %r1, %rd2, 1;", "2:14: error: '%rd2' is a .b64 register, but a .s32 is needed"},
      {"add.s32 %r1, %f2, 1;", "'%f2' is a .f32 register"},
      {"add.s32 %r1, %r400, 1;", "'%r400' is not declared"},
      {"add.s32 %r1, %r2, 1.5;", "a floating-point constant is no .s32"},
      {"add.s32 4, %r2, 1;", "'4' cannot take a result"},
      {"add.s32 %r1|%p1, %r2, 1;", "no second result"},
      {"add.s32 %r1, !%r2, 1;", "cannot take '!'"},
      {"add.s32 %r1, [%r2], 1;", "cannot be in [ ]"},
      {"add.s32 %r1, %r2, 1 ret;", "expected ';', but found 'ret'"},
      {"mov.u32 %r1, %tidx;", "did you mean '%tid.x'?"},
      {"mov.u32 %r1, 09;", "'09' is not a number"},
      {"mov.u32 %r1, 1/0;", "divides by zero"},
      {"mov.b32 %r1, {%h1, %h2, %h3};", "cannot have 3 parts"},
      {"mov.v2.b32 {%r1, %r2}, %r3;", "cannot have 1 part"},
      {"vadd.u32.u32.u32 %r1, %r2.b4, %r3;", "'.b4' is no selector of this operand"},
      {"vadd4.u32.u32.u32 %r1, %r2.b10, %r3, 0;", "write one such as .b3210"},
      {"vadd.u32.u32.u32 %r1.b0, %r2, %r3;", "takes 4 operands here, not 3"},
      {"vmad.s32.s32.s32 %r1, -%r2, %r3, -%r4;", "but not both"},
      {"tex.1d.v4.u32.s32 %r1, [%rd1, {0}];", "has 4 results"},
      {".global .u8 g[1] = {0xf0(5)};", "a mask selects one byte"},
      {"lop3.b32 %r1, %r1, %r1, %r1, %r1;", "must be a constant"},
      {"ld.global.u32 %r1, %rd1;", "expected an address in [ ]"},
      {"ld.global.v2.u32 %r1, [%rd1];", "needs 2 values in braces"},
      {"ld.global.u64 %r1, [%rd1];", "'%r1' is a .b32 register"},
      {"ld.global.u32 %r1, [n];", "'n' is not in the state space"},
      {"st.param.u32 [n], 1;", "cannot write here"},
      {"@%r1 ret;", "'%r1' is not a predicate"},
      {"loop: bra lop;", "no label 'lop' in scope\n  hint: did you mean 'loop'?"},
      {"{ inner: ret; } bra inner;", "no label 'inner'"},
      {"a: a: ret;", "label 'a' is defined twice"},
      {".reg .b32 x, x;", "'x' is declared twice"},
      {".shard .b8 s[4];", "did you mean '.shared'?"},
      {".shared .align 3 .b8 s[4];", "power of two"},
      {".const .u8 c[1] = {1, 2};", "too many values for 'c'"},
      {"/* ret;", "2:1: error: this comment has no end"},
      {".pragma \"nounroll;", "this string has no end"},
  };
  for (const auto& one : cases) CHECK_THAT(error_in(one.first), has(one.second));
}

TEST_CASE("A file that is not 64-bit PTX is refused") {
  const auto error_for = [](const std::string& text) {
    return error_of([&] { parse_module(text, "k.ptx"); });
  };
  CHECK_THAT(error_for("__global__ void k() {}"), has("starts with .version"));
  CHECK_THAT(error_for(".version 8.0 .target sm_50 .address_size 32"), has("only 64-bit"));
  CHECK_THAT(error_for(kHeader + ".entry k() {} .entry k() {}"), has("defined twice"));
}

TEST_CASE("Sizes and nesting have limits") {
  CHECK_THAT(error_in(std::string(100000, '{')), has("nest more than 64 deep"));
  CHECK_THAT(error_in("mov.u32 %r1, " + std::string(100000, '(')), has("nests more than 64 deep"));
  CHECK_THAT(error_in("", ".global .b8 g[1099511627776][2];"), has("must be from 0 to 1"));
  CHECK_THAT(error_in("", ".const .b8 c[65537];"), has("more than 65536 bytes"));
  CHECK_THAT(error_in("", ".entry e(.param .b8 s[32765]) {}"), has("at most 32764 bytes"));
  CHECK_THAT(error_in("", ".entry e(.param .b8 s[]) {}"), has("needs a size"));
  CHECK_THAT(error_in(".local .b8 l[524289]; mov.u64 %rd1, l;"), has("bytes of local memory"));
  CHECK(error_in(".reg .b32 x<2000000000>; mov.u32 x1999999999, 1;") == "no error");
}

TEST_CASE("A file that is cut short or has a wrong character is an InputError at worst") {
  const std::string text = kHeader + R"(
      .const .u32 c[2] = {1, 2};
      .func (.param .b32 r) f(.param .b64 a) { .reg .b16 h;
        ld.param.u8 h, [a+1]; st.param.b16 [r], h; ret; }
      .entry k(.param .u64 p) { .reg .b64 d<3>; .reg .b32 x; .reg .pred q; .shared .b8 s[8];
        ld.param.u64 d1, [p]; .loc 1 2 3
        l: { .param .b64 a; .param .b32 r; st.param.b64 [a], d1; call (r), f, (a);
        ld.param.b32 x, [r]; } setp.eq.s32 q, x, 0; @!q bra l; st.shared.v2.b32 [s], {x, x}; })";
  int refused = 0;
  const auto attempt = [&](const std::string& changed) {
    refused += error_of([&] { lower_text(changed, true); }) == "no error" ? 0 : 1;
  };
  attempt(text);
  REQUIRE(refused == 0);
  for (std::size_t at = text.find(".entry") + 1; at < text.size(); ++at)
    attempt(text.substr(0, at));
  CHECK(refused == static_cast<int>(text.size() - text.find(".entry") - 1));
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const char wrong : {'0', '_', ';', '{', ' '})
      attempt(std::string{text}.replace(at, 1, 1, wrong));
  }
}

}  // namespace warpsim::ptx
