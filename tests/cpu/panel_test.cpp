#include <gmock/gmock.h>

#include <QApplication>
#include <QComboBox>

#include "capture/store/store_builder.h"
#include "support/environment.h"
#include "support/wait.h"
#include "trace_analyzer/panels/figure_table.h"
#include "trace_analyzer/panels/flame_view.h"
#include "trace_analyzer/samples/samples.h"
#include "trace_analyzer/timeline/timeline_pane.h"

namespace sightline::test {
namespace {

analyzer::DocumentPtr two_threads(TrackKind kind) {
  StoreBuilder builder;
  const ProcessId process = builder.add_process(1, "game");
  const TrackId render =
      builder.add_track({.process = process, .kind = kind, .name = "render 1", .thread = 1});
  const TrackId audio = builder.add_track({.process = process, .kind = kind, .name = "audio 2", .thread = 2});
  builder.add_slice(render, {"main", "sample"}, {{0, 1000}});
  builder.add_slice(render, {"cull", "sample"}, {{0, 700}});
  builder.add_slice(audio, {"mix", "sample"}, {{800, 1000}});
  return std::make_shared<analyzer::Document>("game.sltrace", std::move(builder).finish());
}

TEST(SamplesPanel, FollowsTheRangeAndTheThreadAndLeadsToTheTimeline) {
  const ScratchDirectory scratch;
  const ScopedVariables variables(with(clean_environment(scratch), {{"QT_QPA_PLATFORM", "offscreen"}}));
  int argc = 1;
  std::string program = "cpu_panel_tests";
  char* argv[] = {program.data(), nullptr};
  const QApplication application(argc, argv);
  const analyzer::DocumentPtr document = two_threads(TrackKind::kStackSamples);
  analyzer::TimelinePane timeline(document);
  EXPECT_EQ(analyzer::make_samples_panel({two_threads(TrackKind::kThread), &timeline}), nullptr);
  const std::unique_ptr<QWidget> panel(analyzer::make_samples_panel({document, &timeline}));
  panel->show();
  auto& table = *panel->findChild<analyzer::FigureTable*>();
  const auto lists = [&](const QStringList& functions, int64_t flame_ns) {
    return wait_until([&] {
      QApplication::processEvents();
      QStringList shown;
      for (int row = 0; row < table.model()->rowCount(); ++row)
        shown << table.model()->index(row, 0).data().toString();
      return shown == functions &&
             panel->findChild<analyzer::FlameView*>()->graph().nodes.at(0).total_ns == flame_ns;
    });
  };

  ASSERT_TRUE(lists({"cull", "main", "mix"}, 1200));
  timeline.select_range(Interval{750, 900});
  ASSERT_TRUE(lists({"main", "mix"}, 250));
  auto& threads = *panel->findChild<QComboBox*>();
  threads.setCurrentIndex(threads.findText("audio 2"));
  ASSERT_TRUE(lists({"mix"}, 100));
  emit table.row_chosen(0);
  ASSERT_TRUE(timeline.selected_slice());
  EXPECT_EQ(document->store.name(*timeline.selected_slice()).text, "mix");
}

}  // namespace
}  // namespace sightline::test
