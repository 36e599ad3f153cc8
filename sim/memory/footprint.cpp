#include "memory/footprint.h"

#include <algorithm>

namespace warpsim {

Footprint::Lines& Footprint::Page::unfold() {
  if (!lines) {
    lines = std::make_unique<Lines>();
    lines->fill(every_line);
  }
  return *lines;
}

void Footprint::Page::fold_if_alike() {
  if (!std::equal(lines->begin() + 1, lines->end(), lines->begin())) return;
  every_line = lines->front();
  lines.reset();
}

void Footprint::touch(const Packet& request) {
  if (request.access == Access::fetch || request.prefetch ||
      request.line >= kLocalRegion / kLineBytes)
    return;
  const Address number = request.line / kPageLines;
  Recent& recent = recent_[number % recent_.size()];
  if (recent.page == nullptr || recent.number != number || recent.launch != request.launch) {
    Pages& pages = pages_[request.launch];
    if (pages.size() == kMostPages && !pages.contains(number)) return;
    if (recent.page != nullptr) recent.page->fold_if_alike();
    Page& page = pages[number];
    recent = {&page, &page.unfold(), number, request.launch};
  }
  std::uint8_t& seen = (*recent.lines)[request.line % kPageLines];

  const SectorMask unwritten = request.sectors & ~(seen >> kSectorsPerLine);
  if (request.access != Access::write) {
    read_.add(request.launch, count_sectors(request.sectors & ~seen));
    input_.add(request.launch, count_sectors(unwritten & ~seen));
    seen |= request.sectors;
  }
  if (modifies(request.access)) {
    written_.add(request.launch, count_sectors(unwritten));
    seen |= request.sectors << kSectorsPerLine;
  }
}

}  // namespace warpsim
