#pragma once

#include <QFrame>
#include <string>
#include <vector>

class QLineEdit;
class QListWidget;

namespace sightline::analyzer {

class Timeline;

// A pop-up with a tick for each category. It stays open, so that several can be changed.
class CategoryChooser : public QFrame {
 public:
  CategoryChooser(Timeline& timeline, QWidget* parent);

  const std::vector<std::string>& categories() const { return categories_; }
  void open_under(const QWidget& button);

 private:
  void narrow_list();
  void show_only_listed();
  void hide_all();
  void follow_timeline();

  Timeline& timeline_;
  // One for each row of the list.
  std::vector<std::string> categories_;
  QLineEdit* search_;
  QListWidget* list_;
};

}  // namespace sightline::analyzer
