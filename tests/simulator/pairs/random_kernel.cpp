#include "simulator/pairs/random_kernel.h"

#include <fmt/core.h>

#include "simulator/pairs/phrases.h"
#include "simulator/pairs/ptx_writer.h"

namespace warpsim {
namespace {

// What the statements at some place may do.
struct Region {
  int depth = 0;
  bool whole_block = true;   // every thread that has not exited comes here, equally often
  bool only_reads = false;   // and so may read what other threads own
  std::string lanes = "-1";  // the mask of those that run it, or empty if none is at hand
  std::vector<std::string> ways_out = {};  // labels that a thread may jump to on its own
};

class KernelWriter {
 public:
  KernelWriter(Dice& dice, const KernelShape& shape)
      : dice_{dice}, shape_{shape}, ptx_{dice}, exits_early_{dice.percent(30)} {}

  std::string kernel() {
    ptx_.write(
        "ld.param.u64 %table, [table]; ld.param.u64 %own, [own]; ld.param.u64 %sums, [sums]; "
        "ld.param.u32 %turns, [turns]; mov.u32 $0, %tid.x; mov.u32 $1, %tid.y; mov.u32 $2, "
        "%ntid.x; "
        "mad.lo.u32 %thread, $1, $2, $0; mov.u32 %block, %ctaid.x; "
        "mad.lo.u32 %global, %block, $T, %thread; mov.u32 $3, slots; "
        "mad.lo.u32 %shared, %thread, 32, $3; mov.u32 %hash, 0;",
        {{'T', std::to_string(shape_.threads)}});
    if (shape_.uses_lanes)
      ptx_.write("mov.u32 $0, %laneid; and.b32 %lane, $0, 31; setp.eq.u32 %true, $0, $0;");
    ptx_.fill_variables();
    statements(dice_.between(4, 16), {});
    ptx_.write("finish:");
    ptx_.hash_variables();
    ptx_.write(
        "mul.wide.u32 $a, %global, 32; add.u64 $b, %own, $a; ld.global.u32 $0, [$b+28]; "
        "xor.b32 $1, $0, %hash; st.global.u32 [$b+28], $1; ret;");
    return fmt::format(
        ".visible .entry {}(.param .u64 table, .param .u64 own, .param .u64 sums, "
        ".param .u32 turns){} {{\n"
        "  .shared .align 16 .b8 slots[{}];\n  .shared .align 16 .b8 totals[128];\n"
        "  .local .align 16 .b8 stack[32];\n  .reg .b64 %table, %own, %sums;\n"
        "  .reg .b32 %turns, %thread, %block, %global, %shared, %lane, %hash;\n"
        "  .reg .pred %true;\n{}}}\n",
        shape_.name, dice_.among({"", "", "", " .maxnreg 24", " .maxnreg 40"}),
        shape_.threads * 4 * kOwnWords, ptx_.text());
  }

 private:
  void statements(int count, const Region& region) {
    for (int i = 0; i < count; ++i) statement(region);
  }

  void statement(const Region& region) {
    const auto at = [&](int chance, bool may) { return may && dice_.percent(chance); };
    const bool nests = region.depth < 3;
    if (at(10, nests)) return branch(region);
    if (at(9, nests)) return loop(region);
    if (at(10, nests && region.whole_block && !region.only_reads)) return read_others(region);
    if (at(15, !region.ways_out.empty()))
      return write("@{|!}$p bra " + dice_.among(region.ways_out) + ";");
    if (at(6, exits_early_))
      return write("and.b32 $0, $r, 7; setp.eq.u32 $q, $0, 1; @$q {exit|ret};");
    if (at(1, region.depth < 2)) return write(kLockedSum);
    if (at(3, region.whole_block && shape_.uses_products && !exits_early_)) return write(kProduct);
    if (at(12, shape_.uses_lanes && !region.lanes.empty()))
      return write(dice_.among(kExchanges), {{'M', region.lanes}});
    if (dice_.percent(7)) return write(dice_.among(kOthers));
    if (dice_.percent(12)) return add_to_sums(region);
    if (dice_.percent(18)) return read_table(region);
    if (dice_.percent(45)) return use_own_memory(region);
    for (int i = dice_.between(1, 4); i > 0; --i) write(dice_.among(kArithmetic));
    if (dice_.percent(50)) write("mad.lo.u32 %hash, %hash, 33, $r;");
  }

  void write(const std::string& phrase, const PtxWriter::Names& names = {}) {
    ptx_.write(phrase, names);
  }

  void branch(Region region) {
    ++region.depth;
    const bool uniform = dice_.percent(25);
    PtxWriter::Names names = ptx_.write(
        uniform ? "add.u32 $0, %block, %turns; and.b32 $1, $0, 1; setp.eq.u32 $q, $1, 0;"
                : "{setp.lt.u32 $q, %thread, $n|setp.lt.s32 $q, $r, $r|not.pred $q, $p};");
    region.whole_block = region.whole_block && uniform;
    Region other = region;
    if (!uniform && shape_.uses_lanes && !region.lanes.empty()) {
      names['M'] = region.lanes;
      names =
          ptx_.write("vote.sync.ballot.b32 $2, !$q, $M; vote.sync.ballot.b32 $3, $q, $M;", names);
      region.lanes = names['2'];
      other.lanes = names['3'];
    }
    names = ptx_.write("@$q bra $L_else;", names);
    if (!region.whole_block && dice_.percent(20)) {  // a jump from one side into the other
      region.lanes = other.lanes = "";
      region.ways_out.push_back(names['L'] + dice_.among({"_else", "_end"}));
    }
    statements(dice_.between(1, 3), region);
    write("bra $L_end; $L_else:", names);
    statements(dice_.between(0, 2), other);
    write("$L_end:", names);
  }

  void loop(Region region) {
    ++region.depth;
    const bool uniform = dice_.percent(60);
    PtxWriter::Names names =
        ptx_.write(uniform ? "mov.u32 $1, {1|2|3|5|%turns|%turns};" : "and.b32 $1, $r, {1|3|3|7};");
    names = ptx_.write("mov.u32 $0, 0; $L:", names);
    if (!uniform) {
      region.whole_block = false;
      region.lanes = "";
      region.ways_out.push_back(names['L'] + dice_.among({"_next", "_end"}));
    }
    write("add.u32 $R, $r, $0;", names);
    statements(dice_.between(1, 4), region);
    write("$L_next: add.s32 $0, $0, 1; setp.lt.{s|u}32 $q, $0, $1; @$q bra $L; $L_end:", names);
  }

  void read_others(Region region) {
    const char* barrier = "{bar.sync 0|bar.sync 0|barrier.sync 3|bar.red.popc.u32 $R, 1, $p};";
    ++region.depth;
    region.only_reads = true;
    write(barrier);
    use_own_memory(region);
    statements(dice_.between(0, 3), region);
    write(barrier);
  }

  // Sets $S and $A for `offset`, a phrase that leaves a count of bytes in $0.
  PtxWriter::Names point(const std::string& space, const std::string& base,
                         const std::string& offset) {
    PtxWriter::Names names = ptx_.write(offset, {{'T', std::to_string(shape_.threads)}});
    names['B'] = base;
    if (space == "shared" && dice_.percent(60)) {
      names = ptx_.write("mov.u32 $8, $B; add.u32 $9, $8, $0;", names);
      return {{'S', ".shared"}, {'A', names['9']}};
    }
    names = ptx_.write("mov.u64 $a, $B; cvt.u64.u32 $b, $0; add.u64 $c, $a, $b;", names);
    if (dice_.percent(75)) return {{'S', "." + space}, {'A', names['c']}};
    return {{'S', ""}, {'A', ptx_.write("cvta." + space + ".u64 $a, " + names['c'] + ";")['a']}};
  }

  void use_own_memory(const Region& region) {
    const std::string space = dice_.among({"global", "global", "shared", "shared", "local"});
    std::string offset = "{and.b32 $1, $r, 16|mov.u32 $1, 0|mov.u32 $1, 16}; ";
    if (space == "local") {
      offset += "mov.u32 $0, $1;";
    } else {
      offset += region.only_reads
                    ? "{rem.u32 $2, $r, $T|add.u32 $4, %thread, $n; rem.u32 $2, $4, $T}; "
                    : "mov.u32 $2, %thread; ";
      offset += space == "global" ? "mad.lo.u32 $3, %block, $T, $2; " : "mov.u32 $3, $2; ";
      offset += "shl.b32 $5, $3, 5; add.u32 $0, $5, $1;";
    }
    const char* base = space == "global" ? "%own" : space == "shared" ? "slots" : "stack";
    const PtxWriter::Names names = point(space, base, offset);
    for (int i = dice_.between(1, 3); i > 0; --i) {
      const bool writes = (!region.only_reads || space == "local") && dice_.percent(55);
      const bool ordered = space != "local" && dice_.percent(25);
      write(dice_.among(writes ? (ordered ? kOrderedStores : kStores)
                               : (ordered ? kOrderedLoads : kLoads)),
            names);
    }
  }

  void read_table(const Region& region) {
    const PtxWriter::Names names =
        point("global", "%table",
              "{mov.u32 $1, $r|mul.lo.u32 $1, %global, 4|mul.lo.u32 $1, %thread, 128|"
              "mul.lo.u32 $1, %block, 512}; and.b32 $0, $1, " +
                  std::to_string(4 * kTableWords - 16) + ";");
    const bool is_plain = region.only_reads || dice_.percent(60);
    write(dice_.among(is_plain ? kLoads : kTableLoads), names);
  }

  void add_to_sums(const Region& region) {
    const bool in_block = dice_.percent(40);
    const PtxWriter::Names names = in_block
                                       ? point("shared", "totals", "and.b32 $0, $r, {0|96};")
                                       : point("global", "%sums", "and.b32 $0, $r, {0|96|2016};");
    write(dice_.among(in_block && region.only_reads ? kLoads : kSums), names);
  }

  Dice& dice_;
  const KernelShape& shape_;
  PtxWriter ptx_;
  bool exits_early_;
};

}  // namespace

std::string random_kernel(Dice& dice, const KernelShape& shape) {
  return KernelWriter{dice, shape}.kernel();
}

std::string ptx_before_kernels(Dice& dice) {
  std::string constants = "1";
  for (int i = 1; i < 128; ++i) constants += fmt::format(", {}", dice.between(0, 999));
  return ".version 8.0\n.target sm_89\n.address_size 64\n.const .align 16 .u32 constants[128] = {" +
         constants + "};" + kFunctions;
}

}  // namespace warpsim
