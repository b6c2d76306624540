// Times the stream view and the comparison on a made-up hour at 60 frames a second.
#include <QApplication>
#include <QLineEdit>
#include <QTableView>
#include <QTest>
#include <algorithm>
#include <cstdio>

#include "base/os/clock.h"
#include "base/text.h"
#include "compare/comparison.h"
#include "stream_view/made_up_stream.h"
#include "trace_analyzer/capture_page.h"
#include "trace_analyzer/stream_view/frame_chart.h"
#include "ui/application.h"

namespace sightline::analyzer {
namespace {

constexpr int kPassesInFrame = 12;
constexpr int kRepeats = 41;
constexpr double kSlowestStepMs = 1000.0 / 60;

double milliseconds_of(const std::function<void()>& work) {
  const int64_t start = os::monotonic_ns();
  work();
  return to_milliseconds(os::monotonic_ns() - start);
}

void time_once(const char* what, const std::function<void()>& work) {
  std::printf("%-44s %9.1f ms\n", what, milliseconds_of(work));
}

// With the painting that follows it. True if the median keeps up with the display.
bool time_step(const char* what, const std::function<void(int round)>& step) {
  std::vector<double> times(kRepeats);
  for (int round = 0; round < kRepeats; ++round) {
    times[round] = milliseconds_of([&] {
      step(round);
      QApplication::processEvents();
    });
  }
  std::sort(times.begin(), times.end());
  std::printf("%-44s %9.1f ms, at worst %.1f ms\n", what, times[kRepeats / 2], times.back());
  return times[kRepeats / 2] <= kSlowestStepMs;
}

DocumentPtr long_stream(size_t frames) {
  test::MadeUpRun run{.frames = frames, .passes = {}, .jitter = 0.05, .wander = 0.1};
  for (int i = 0; i < kPassesInFrame; ++i) run.passes.push_back({{"Scene", concat("Pass ", i)}, 1.3});
  run.vary = [](size_t frame, std::vector<test::MadeUpPass>& passes) {
    if (frame % 4999 == 4000) passes[frame % kPassesInFrame].ms = 30;
  };
  return test::made_up_stream(run);
}

int run_stream_benchmark(size_t frames) {
  const DocumentPtr document = long_stream(frames);
  std::printf("%zu frames of %d passes\n", frames, kPassesInFrame);
  time_once("Compare with itself", [&] {
    Progress progress;
    diff::compare_captures(document->store, document->store, progress);
  });

  CapturePage page(document, {});
  page.resize(1920, 1080);
  page.show();
  stream::FrameChart* chart = nullptr;
  const auto time_listing = [&](const char* what, const std::function<void()>& action) {
    const stream::FrameListPtr before = chart != nullptr ? chart->scene().list : nullptr;
    time_once(what, [&] {
      action();
      while ((chart = page.findChild<stream::FrameChart*>()) == nullptr || chart->scene().list == before)
        QTest::qWait(1);
    });
  };
  time_listing("First show (on a worker)", [&] { page.show_view(View::kStream); });
  auto* table = page.findChild<QTableView*>("Frames");
  auto* filter = page.findChild<QLineEdit*>("Frame filter");
  time_listing("Sort by frame time (on a worker)", [&] { table->sortByColumn(2, Qt::DescendingOrder); });
  time_listing("Filter by a pass (on a worker)", [&] {
    filter->setText("\"Pass 3\" > 1.3 || hitch");
    QTest::keyClick(filter, Qt::Key_Return);
  });

  const auto key = [&](Qt::Key pressed) { QTest::keyClick(chart, pressed); };
  const bool fluid[] = {
      time_step("Repaint with all frames in view", [&](int) { chart->viewport()->update(); }),
      time_step("Zoom in and out", [&](int round) { key(round < 28 ? Qt::Key_W : Qt::Key_S); }),
      time_step("Pan", [&](int) { key(Qt::Key_D); }),
      time_step("Select the next frame", [&](int) { key(Qt::Key_N); }),
      time_step("Scroll the table by a page", [&](int) { QTest::keyClick(table, Qt::Key_PageDown); })};
  time_once("Select all rows", [&] {
    table->selectAll();
    QApplication::processEvents();
  });
  return std::all_of(std::begin(fluid), std::end(fluid), [](bool met) { return met; }) ? 0 : 1;
}

}  // namespace
}  // namespace sightline::analyzer

int main(int argc, char** argv) {
  using namespace sightline;
  const auto frames = argc > 1 ? parse_number<size_t>(argv[1]) : std::optional<size_t>(216'000);
  if (frames < 2U || argc > 2) {
    std::fputs("Usage: stream-benchmark [FRAMES]\n", stderr);
    return 2;
  }
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  ui::set_up_application("stream-benchmark");
  return analyzer::run_stream_benchmark(*frames);
}
