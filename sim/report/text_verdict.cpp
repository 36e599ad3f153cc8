// The sentences that end the terminal report.
#include <fmt/core.h>

#include "base/notation.h"
#include "report/text_sections.h"

namespace warpsim {
namespace {

// " at spmv.cu:8 and 9", or nothing. Only the worst line's file is named.
std::string place_of(const Finding& finding) {
  if (finding.culprits.empty()) return {};
  const Culprit& worst = finding.culprits.front();
  const std::string_view name = std::string_view{worst.file}.substr(worst.file.rfind('/') + 1);
  std::string text = fmt::format(" at {}:{}", shortened(name, 32), worst.line);
  for (const Culprit& other : finding.culprits) {
    if (&other != &worst && other.file == worst.file) text += fmt::format(", {}", other.line);
  }
  return text;
}

std::string rough_percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

// Titles start a sentence, and one that starts with "DRAM" keeps its capitals.
std::string within_sentence(std::string title) {
  if (const std::string lower = in_lower_case(title); lower[1] == title[1]) title[0] = lower[0];
  return title;
}

}  // namespace

std::string program_verdict(const Results& results, const ProgramTime& time, Look look) {
  const Verdict verdict{.summary = program_summary(time),
                        .findings = program_findings(results, time)};
  return verdict.findings.empty() ? "" : verdict_section(verdict, "the program", 2, look);
}

std::string verdict_section(const Verdict& verdict, std::string_view subject, std::size_t most,
                            Look look) {
  const std::string lead =
      subject.empty() ? "Verdict:" : fmt::format("Verdict on {}:", shortened_name(subject, 28));
  std::string summary = wrapped(lead + " ", verdict.summary, "  ");
  std::string text = "\n" + summary.replace(0, lead.size(), inked(lead, Ink::bold, look));

  std::string others;
  for (std::size_t index = 0; index < verdict.findings.size(); ++index) {
    const Finding& finding = verdict.findings[index];
    const std::string share = rough_percent(finding.share);
    if (index >= most) {
      others += fmt::format("{}{} ({})", others.empty() ? "" : ", ", within_sentence(finding.title),
                            share);
      continue;
    }
    const std::string told =
        fmt::format("{}{} (about {}{}): {}. {}", finding.title, place_of(finding), share,
                    index == 0 ? " of the time" : "", finding.evidence, finding.advice);
    text += wrapped("- ", told)
                .replace(2, finding.title.size(), inked(finding.title, Ink::yellow, look));
  }
  return others.empty() ? text : text + wrapped("- ", "Also " + others + ".");
}

}  // namespace warpsim
