// What the window shows, read from its widgets. The programs and the layer are real.
#include <gmock/gmock.h>

#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSettings>
#include <QTreeWidget>
#include <csignal>

#include "monitor/desktop.h"
#include "monitor/model/output_lines.h"
#include "monitor/monitor_window.h"
#include "ui/banner.h"

namespace sightline::test {
namespace {

using testing::HasSubstr;

constexpr const char* kCube = "vkcube --width 100 --height 100";

class Window : public testing::Test {
 protected:
  Window() { reopen(); }
  ~Window() override { end_descendants(scratch); }

  void reopen() {
    if (window) window->close();
    window = std::make_unique<monitor::MonitorWindow>(settings);
    window->show();
  }

  // By the name that a screen reader says, or by the object's own.
  template <class Widget>
  Widget& find(const QString& name) const {
    for (QWidget* child : window->findChildren<QWidget*>()) {
      auto* widget = dynamic_cast<Widget*>(child);
      if (widget != nullptr && (child->objectName() == name || child->accessibleName() == name))
        return *widget;
    }
    throw std::runtime_error("No widget is named " + name.toStdString());
  }
  template <class Button>
  Button& button(const QString& text) const {
    for (Button* found : window->findChildren<Button*>()) {
      if (found->text().remove('&') == text) return *found;
    }
    throw std::runtime_error("No button reads " + text.toStdString());
  }
  void fill(const char* field, const std::string& text) const {
    find<QLineEdit>(field).setText(text.c_str());
  }
  std::string field(const char* name) const { return find<QLineEdit>(name).text().toStdString(); }
  std::string label(const char* name) const { return find<QLabel>(name).text().toStdString(); }
  std::string output() const { return find<QPlainTextEdit>("output").toPlainText().toStdString(); }
  std::string tile(const char* name) const {
    return find<QWidget>(name).accessibleDescription().toStdString();
  }
  std::string banner(const char* name) const {
    const auto& found = find<ui::Banner>(name);
    return found.isVisible() ? found.text().toStdString() : "";
  }

  template <class Condition>
  static bool eventually(Condition condition) {
    return wait_until([&] {
      QApplication::processEvents();
      return condition();
    });
  }
  template <class Read>
  static testing::AssertionResult shows(Read read, const std::string& text) {
    if (eventually([&] { return read().find(text) != std::string::npos; }))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it shows \"" << read() << '"';
  }

  void start_script(const std::string& commands) const {
    fill("Program", scratch.write_script("game", commands));
    button<QPushButton>("Start").click();
  }

  ScratchDirectory scratch;
  VirtualDisplay display;
  Environment environment =
      with(clean_environment(scratch), {{"DISPLAY", display.name()},
                                        {"LP_NUM_THREADS", "1"},
                                        {"QT_QPA_PLATFORM", "offscreen"},
                                        {"SIGHTLINE_CAPTURE_DIR", scratch.file("captures")}});
  ScopedVariables variables{environment};
  int argument_count = 0;
  QApplication application{argument_count, nullptr};
  QSettings settings{scratch.file("settings.ini").c_str(), QSettings::IniFormat};
  std::unique_ptr<monitor::MonitorWindow> window;
};

TEST_F(Window, PassesQuotedArgumentsAndShowsOutputAndStatus) {
  ASSERT_TRUE(os::make_directories(scratch.file("a place")));
  fill("Arguments", R"("a b" "" it\'s $HOME größe '<b>x</b>')");
  fill("Working directory", scratch.file("a place"));
  start_script(R"(printf '[%s]' "$@"; echo; pwd >&2; exit 3)");

  EXPECT_TRUE(shows([&] { return label("run_status"); }, "game exited with status 3."));
  EXPECT_TRUE(shows([&] { return output(); },
                    "[a b][][it's][$HOME][größe][<b>x</b>]\n" + scratch.file("a place") + "\n"));
  EXPECT_TRUE(shows([&] { return banner("diagnosis"); }, "status 3 without using Vulkan"));
  EXPECT_EQ(tile("Frame time"), "n/a");
}

TEST_F(Window, ShowsAnErrorUntilTheNextStart) {
  fill("Program", scratch.file("absent"));
  button<QPushButton>("Start").click();
  EXPECT_TRUE(shows([&] { return banner("error"); }, "there is no such file"));
  start_script("echo fine");
  EXPECT_TRUE(shows([&] { return output(); }, "fine"));
  EXPECT_EQ(banner("error"), "");
}

TEST_F(Window, RemembersTheFormButNotAnotherVersions) {
  settings.setValue("version2/program", "newer");
  reopen();
  EXPECT_EQ(field("Program"), "");
  fill("Program", "game");
  fill("Arguments", "--map 'a, b'");
  fill("Working directory", "~/games");
  button<QRadioButton>("Stream").click();
  reopen();
  EXPECT_EQ(field("Program"), "game");
  EXPECT_EQ(field("Arguments"), "--map 'a, b'");
  EXPECT_EQ(field("Working directory"), "~/games");
  EXPECT_TRUE(button<QRadioButton>("Stream").isChecked());
  EXPECT_EQ(settings.value("version2/program"), "newer");
}

TEST_F(Window, TakesAProgramByDropOrBrowsing) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile("/opt/my game/run")});
  QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  EXPECT_EQ(field("Program"), "/opt/my game/run");
  EXPECT_EQ(field("Working directory"), "/opt/my game");

  const std::string script = scratch.write_script("game", "true");
  button<QPushButton>("Browse…").click();
  find<QLineEdit>("fileNameEdit").setText(script.c_str());
  static_cast<QDialog*>(window->findChild<QFileDialog*>())->accept();
  EXPECT_EQ(field("Program"), script);
  EXPECT_EQ(field("Working directory"), scratch.path());
}

TEST_F(Window, TabVisitsTheControlsInReadingOrder) {
  std::vector<std::string> visited;
  QWidget* const first = &find<QLineEdit>("Program");
  for (QWidget* widget = first->nextInFocusChain(); widget != first; widget = widget->nextInFocusChain()) {
    const bool is_stop = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
    if (is_stop && widget->isVisible() && !widget->objectName().isEmpty()) {
      visited.push_back(widget->objectName().toStdString());
    }
  }
  EXPECT_THAT(visited, testing::ElementsAre("Arguments", "Working directory", "Capture directory", "start",
                                            "stop", "captures", "targets", "capture", "passes", "output"));
}

TEST_F(Window, AFloodOfOutputNeitherWaitsForTheWindowNorFillsIt) {
  const std::string done = scratch.file("done");
  start_script("seq 3000000; echo last; touch " + done);
  // The window gets no time until the program has finished.
  ASSERT_TRUE(wait_until([&] { return os::exists(done); }));
  EXPECT_TRUE(shows([&] { return output(); }, "3000000\nlast\n"));
  EXPECT_EQ(find<QPlainTextEdit>("output").blockCount(), static_cast<int>(monitor::OutputLines::kMostLines));
}

TEST_F(Window, OffersToKillAProgramThatIgnoresStop) {
  start_script("trap '' TERM; echo deaf; sleep 600");
  ASSERT_TRUE(shows([&] { return output(); }, "deaf"));
  auto& stop = find<QPushButton>("stop");
  stop.click();
  ASSERT_TRUE(eventually([&] { return stop.text() == "Kill"; }));
  stop.click();
  EXPECT_TRUE(shows([&] { return label("run_status"); }, "signal 9"));
  EXPECT_TRUE(find<QPushButton>("start").isEnabled());
}

TEST_F(Window, WithdrawsItsDiagnosisWhenVulkanComesLate) {
  start_script("until [ -e " + scratch.file("go") + " ]; do sleep 0.1; done; exec " + kCube);
  ASSERT_TRUE(shows([&] { return banner("diagnosis"); }, "game has not used Vulkan yet"));
  scratch.write("go", "");
  EXPECT_TRUE(shows([&] { return tile("Frame rate"); }, " fps"));
  EXPECT_EQ(banner("diagnosis"), "");
}

TEST_F(Window, ShowsLiveFiguresAndTheProgressOfACapture) {
  start_script(std::string("exec ") + kCube);
  for (const char* name : {"Frame time", "CPU busy", "GPU busy"}) {
    EXPECT_TRUE(shows([&] { return tile(name); }, "s")) << name;
  }
  EXPECT_TRUE(eventually([&] { return tile("Draws/frame") == "1"; }));
  auto& passes = find<QTreeWidget>("passes");
  ASSERT_TRUE(eventually([&] { return passes.topLevelItemCount() == 1; }));
  EXPECT_EQ(passes.topLevelItem(0)->text(0).toStdString(), "Render pass 100×100");
  EXPECT_TRUE(shows([&] { return label("key_hint"); }, "Press Ctrl+Shift+T"));

  button<QPushButton>("Capture Trace").click();
  EXPECT_TRUE(shows([&] { return label("capture_status"); }, " s of 5 s"));
  EXPECT_TRUE(shows([&] { return label("capture_status"); }, "Saved vkcube_"));
  EXPECT_TRUE(eventually([&] { return button<QPushButton>("Open in Analyzer").isEnabled(); }));
}

TEST_F(Window, ListsTheChildrenOfAScriptAndAProgramStartedElsewhere) {
  const Child stranger({{"sh", "-c", std::string("exec ") + kCube},
                        with(with_layer(environment), {{"SIGHTLINE_CAPTURE_DIR", scratch.path()}})});
  auto& targets = find<QComboBox>("targets");
  ASSERT_TRUE(eventually([&] { return targets.count() == 1; }));
  const QString stranger_title = QString("vkcube (PID %1)").arg(stranger.pid());
  EXPECT_EQ(targets.currentText(), stranger_title);

  start_script(std::string(kCube) + " &\n" + kCube + " &");
  ASSERT_TRUE(eventually([&] { return targets.count() == 3; }));
  EXPECT_NE(targets.currentText(), stranger_title);
  EXPECT_TRUE(shows([&] { return label("run_status"); }, "children"));

  // Its capture goes to its own directory, and is listed all the same.
  emit targets.activated(targets.findText(stranger_title));
  find<QPushButton>("capture").click();
  auto& captures = find<QTreeWidget>("captures");
  ASSERT_TRUE(eventually([&] { return captures.topLevelItemCount() == 1; }));
  EXPECT_THAT(captures.topLevelItem(0)->text(0).toStdString(), HasSubstr(std::to_string(stranger.pid())));

  find<QPushButton>("stop").click();
  EXPECT_TRUE(eventually([&] { return targets.count() == 1; }));
  EXPECT_TRUE(stranger.is_running());
}

TEST_F(Window, SaysWhyKeysDoNotWorkWithoutAWindow) {
  start_script(
      "exec ffmpeg -v error -nostdin -re -init_hw_device vulkan=vk:0 -filter_hw_device vk -f lavfi "
      "-i testsrc2=size=64x64 -vf format=yuv420p,hwupload,hflip_vulkan,hwdownload,format=yuv420p -f null -");
  EXPECT_TRUE(shows([&] { return tile("Frame rate"); }, " fps"));
  EXPECT_TRUE(shows([&] { return label("key_hint"); }, "no X11 window"));
  EXPECT_TRUE(find<QPushButton>("capture").isEnabled());
}

TEST_F(Window, AStoppedProgramIsDiagnosedAndBlocksNothing) {
  const Child cube({{"sh", "-c", std::string("exec ") + kCube}, with_layer(environment)});
  ASSERT_TRUE(shows([&] { return tile("Frame rate"); }, " fps"));
  cube.send_signal(SIGSTOP);
  ASSERT_TRUE(shows([&] { return tile("Frame rate"); }, "n/a"));
  find<QPushButton>("capture").click();
  EXPECT_TRUE(shows([&] { return banner("error"); }, "vkcube does not answer"));
  cube.send_signal(SIGCONT);
  EXPECT_TRUE(shows([&] { return tile("Frame rate"); }, " fps"));
}

}  // namespace
}  // namespace sightline::test
