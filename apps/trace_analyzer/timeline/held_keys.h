#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <functional>
#include <set>

class QKeyEvent;

namespace sightline::analyzer {

// Turns W, A, S and D into motion that goes by the clock, whatever the keyboard's repeat rate.
class HeldKeys {
 public:
  // Seconds' worth of motion: positive is zooming in, and moving to later times.
  using Move = std::function<void(double zoom, double pan)>;

  explicit HeldKeys(Move move);

  // Each returns whether the key is one of the four.
  bool press(const QKeyEvent& event);
  bool release(const QKeyEvent& event);
  void release_all();

 private:
  void advance(double seconds);

  Move move_;
  std::set<int> held_;
  QTimer timer_;
  QElapsedTimer since_last_step_;
};

}  // namespace sightline::analyzer
