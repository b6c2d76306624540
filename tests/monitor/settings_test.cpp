#include <gmock/gmock.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <algorithm>

#include "base/os/file.h"
#include "monitor/settings/settings_file.h"
#include "support/scratch.h"
#include "support/wait.h"

namespace sightline::monitor {
namespace {

using testing::HasSubstr;

class SettingsOnDisk : public testing::Test {
 protected:
  QJsonObject saved() const {
    return QJsonDocument::fromJson(test::contents_of(path.toStdString()).c_str()).object();
  }

  test::ScratchDirectory scratch;
  QString path = scratch.file("monitor.json").c_str();
};

// Every later release must read this file so.
constexpr const char* kVersionOne = R"({
  "version": 1, "capture_directory": "/captures", "extended_modes": true, "stays_in_tray": true,
  "options": {"tracing": "off", "duration": "2.5", "detail": "draw", "calls": "few", "flight-seconds": "0",
              "memory": "128", "hud": "fps", "hud-metrics": "fps,draws", "vsync": "on"},
  "trace_from_start": true, "stream_from_start": true, "stream_frames": 300, "stream_size_mib": 9,
  "keys": {"trace": "Alt+F9", "frame": "", "stream": "Ctrl+1", "flight": "Ctrl+2", "hud": "Ctrl+2"},
  "triggers": [{"enabled": false, "expression": "fps <", "action": "flight", "cooldown_seconds": 1.5,
                "limit": 2, "quit": true}],
  "live_metrics": ["submits", "fps"], "window_geometry": "AQID",
  "form": {"program": "game", "arguments": "-a", "working_directory": "~/g", "environment": "A=1",
           "mode": "stream", "api": "opengl"},
  "history": [{"program": "old", "arguments": "", "working_directory": "", "environment": "",
               "mode": "frame", "api": "d3d"}]})";

// Options that came later may be there too, at their defaults.
bool holds(const QJsonValue& whole, const QJsonValue& part) {
  if (part.isArray()) {
    const QJsonArray all = whole.toArray();
    const QJsonArray wanted = part.toArray();
    return std::equal(all.begin(), all.end(), wanted.begin(), wanted.end(), holds);
  }
  if (!part.isObject()) return whole == part;
  const QStringList keys = whole.toObject().keys() + part.toObject().keys();
  return std::all_of(keys.begin(), keys.end(), [&](const QString& key) {
    return part[key].isUndefined() ? whole[key] == "" : holds(whole[key], part[key]);
  });
}

TEST_F(SettingsOnDisk, VersionOneOpensWhole) {
  scratch.write("monitor.json", kVersionOne);
  SettingsFile file(path);
  EXPECT_FALSE(file.problem());
  QJsonObject expected = saved();
  expected.remove("version");
  EXPECT_TRUE(holds(to_json(file.settings()), expected));
  EXPECT_EQ(file.settings().form, (LaunchForm{"game", "-a", "~/g", "A=1", Mode::kStream, Api::kOpenGl}));
  EXPECT_EQ(file.settings().preferences.options.duration_seconds, 2.5);
}

TEST_F(SettingsOnDisk, WhatALaterReleaseWroteSurvives) {
  scratch.write("monitor.json", R"({"version": 7, "future": [1, 2], "stream_frames": "many",
      "options": {"hud": "hologram", "novel": "yes"}, "history": [{"program": "old", "gpu": 2}],
      "triggers": [{"expression": "hitch", "colour": "red"}]})");
  {
    SettingsFile file(path);
    ASSERT_TRUE(file.problem());
    EXPECT_THAT(file.problem()->message, HasSubstr("hud, stream_frames"));
    Settings& settings = file.settings();
    settings.preferences.options.vsync = Vsync::kOff;
    settings.preferences.triggers.at(0).trigger.limit = 1;
    add_to_history({.program = "new"}, settings.history);
    file.save();
  }
  const QJsonObject json = saved();
  EXPECT_EQ(json["version"], 7);
  EXPECT_EQ(json["future"], (QJsonArray{1, 2}));
  EXPECT_EQ(json["stream_frames"], "many");
  EXPECT_EQ(json["options"], (QJsonObject{{"hud", "hologram"}, {"novel", "yes"}, {"vsync", "off"}}));
  EXPECT_EQ(json["history"][0]["program"], "new");
  EXPECT_EQ(json["history"][1]["gpu"], 2);
  EXPECT_EQ(json["triggers"][0], (QJsonObject{{"expression", "hitch"}, {"colour", "red"}, {"limit", 1}}));
}

TEST_F(SettingsOnDisk, ADamagedFileIsKeptAside) {
  const std::string cut = std::string(kVersionOne).substr(0, 200);
  scratch.write("monitor.json", cut);
  {
    SettingsFile file(path);
    const std::vector<std::string> kept = test::files_ending(scratch.path(), "");
    ASSERT_EQ(kept.size(), 1U);
    EXPECT_EQ(test::contents_of(kept[0]), cut);
    ASSERT_TRUE(file.problem());
    EXPECT_THAT(file.problem()->message, HasSubstr("kept as " + kept[0]));
    file.save();
  }
  EXPECT_EQ(saved()["version"], SettingsFile::kVersion);
  EXPECT_EQ(os::list_directory(scratch.path()).size(), 2U);
}

TEST_F(SettingsOnDisk, AFailureToSaveIsReported) {
  SettingsFile file((scratch.write("plain", "") + "/monitor.json").c_str());
  file.save();
  Status outcome;
  ASSERT_TRUE(test::wait_until([&] { return !(outcome = file.poll()); }));
  EXPECT_THAT(outcome.error().message, HasSubstr("Cannot save the settings"));
}

TEST_F(SettingsOnDisk, TheOlderIniFileIsTakenOver) {
  scratch.write("sightline-monitor.conf", "[version1]\nprogram=game\nmode=frame\ncapture_directory=/here\n");
  SettingsFile(path).save();
  EXPECT_EQ(saved()["form"].toObject()["program"], "game");
  EXPECT_EQ(saved()["form"].toObject()["mode"], "frame");
  EXPECT_EQ(saved()["capture_directory"], "/here");
}

}  // namespace
}  // namespace sightline::monitor
