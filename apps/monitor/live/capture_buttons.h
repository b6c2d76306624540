#pragma once

#include <QWidget>
#include <functional>
#include <vector>

class QPushButton;

namespace sightline {
class TargetClient;
namespace pb::ipc {
enum CaptureKind : int;
}
}  // namespace sightline

namespace sightline::monitor {

// A button for each kind of capture, and Stop. One that cannot work now says why in its tooltip.
class CaptureButtons : public QWidget {
 public:
  CaptureButtons(const std::function<void(pb::ipc::CaptureKind)>& capture, const std::function<void()>& stop);
  // Null if there is no target.
  void show_state(const TargetClient* client);

 private:
  std::vector<QPushButton*> starters_;
  QPushButton* stop_;
};

}  // namespace sightline::monitor
