#include "trace_analyzer/summary/top_cards.h"

#include "trace_analyzer/summary/cards.h"
#include "trace_analyzer/timeline/timeline_pane.h"

namespace sightline::analyzer {
namespace {

constexpr size_t kRowsInTopCard = 8;

// A click on a row goes to its longest slice.
template <class Entry>
SummaryCard* make_card_of_slices(const ViewContext& context, std::string_view title,
                                 const std::vector<Entry>& entries, std::vector<Column> columns) {
  auto* card = new SummaryCard(std::string(title));
  FigureTable* table = card->add_table(QString::fromUtf8(title), {entries.size(), std::move(columns)});
  QObject::connect(table, &FigureTable::row_chosen, [context, entries](size_t row) {
    context.show(View::kTimeline);
    context.timeline->reveal_slice(entries[row].longest);
  });
  return card;
}

}  // namespace

Tops find_tops(const Store& store, Progress& progress) {
  return {top_lists(store, kRowsInTopCard),
          hottest_functions(store, {}, kRowsInTopCard, progress).value_or(SampledFunctions{}).functions,
          largest_allocations(store, kRowsInTopCard)};
}

std::vector<SummaryCard*> make_top_cards(const ViewContext& context, const Tops& tops) {
  using Kind = Column::Kind;
  std::vector<SummaryCard*> cards;
  for (const TopList& list : tops.lists) {
    if (list.names.empty()) continue;
    const auto time = [&](const char* title, std::optional<int64_t> SliceTotals::*member) {
      return Column{title, Kind::kDuration,
                    [names = list.names, member](size_t row) { return cell_of(names[row].*member); }};
    };
    cards.push_back(make_card_of_slices(
        context, list.title, list.names,
        {{"Name", Kind::kText, [list](size_t row) -> Cell { return distinct_name(list, list.names[row]); }},
         time("Total", &SliceTotals::total_ns),
         {"Count", Kind::kCount,
          [names = list.names](size_t row) -> Cell { return static_cast<int64_t>(names[row].count); }},
         time("Mean", &SliceTotals::mean_ns),
         time("Longest", &SliceTotals::max_ns)}));
  }
  if (const std::vector<SampledFunction>& all = tops.functions; !all.empty()) {
    cards.push_back(make_card_of_slices(
        context, "Top sampled functions", all,
        {{"Function", Kind::kText, [all](size_t row) -> Cell { return std::string(all[row].name); }},
         {"Module", Kind::kText, [all](size_t row) -> Cell { return std::string(all[row].module); }},
         {"Self", Kind::kDuration, [all](size_t row) -> Cell { return all[row].self_ns; },
          "Samples with it on top of the stack, times their period."},
         {"Total", Kind::kDuration, [all](size_t row) -> Cell { return all[row].total_ns; },
          "Samples with it anywhere on the stack, times their period."}}));
  }
  if (const std::vector<NamedAllocation>& all = tops.allocations; !all.empty()) {
    cards.emplace_back(new SummaryCard("Largest named allocations"))
        ->add_table("Largest named allocations",
                    {all.size(),
                     {{"Name", Kind::kText, [all](size_t row) -> Cell { return all[row].name; }},
                      {"Kind", Kind::kText, [all](size_t row) -> Cell { return all[row].kind; }},
                      {"Size", Kind::kBytes,
                       [all](size_t row) -> Cell { return static_cast<int64_t>(all[row].bytes); }},
                      {"Count", Kind::kCount,
                       [all](size_t row) -> Cell { return static_cast<int64_t>(all[row].count); }}}});
  }
  return cards;
}

}  // namespace sightline::analyzer
