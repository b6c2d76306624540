// One window's recent frames, in a size that does not depend on the frame rate.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/metrics.h"
#include "capture/timeline/verdict.h"
#include "ipc/protocol.wire.h"

namespace sightline::layer::hud {

struct Spread {
  double least = 0;
  double most = 0;
  double sum = 0;
  // 0 if nothing was measured.
  uint32_t count = 0;

  void add(const Spread& other);
};

struct PassCost {
  std::string name;
  double ms_per_frame;
};

class History {
 public:
  // One frame, or as many as take 50 ms. So a graph spans seconds, and a hitch stays in it long enough to
  // see.
  struct Column {
    std::array<Spread, kMetricCount> spreads;
    VerdictTally verdicts;

    const Spread& operator[](Metric metric) const { return spreads[static_cast<size_t>(metric)]; }
  };
  static constexpr size_t kMostColumns = 160;

  void add_frame(const wire::FrameMetrics& frame);
  void add_pass(const wire::PassTotal& pass);
  // Once the frames and passes of one message have been added.
  void rank_passes();

  // The newest is last.
  const std::deque<Column>& columns() const { return columns_; }
  // The mean of about the last half second.
  std::optional<double> recent(Metric metric) const;
  // Of about the last second.
  Verdict verdict() const;
  // The dearest first.
  const std::vector<PassCost>& passes() const { return passes_; }

 private:
  std::deque<Column> columns_;
  // Since the passes were last ranked.
  Spread frame_times_;
  std::map<std::string, wire::PassTotal> pass_totals_;
  std::vector<PassCost> passes_;
};

}  // namespace sightline::layer::hud
