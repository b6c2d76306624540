// Real keys under Xvfb and under a headless compositor. The HUD's key is the probe: each press is one mode
// on.
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

#include <cstdlib>
#include <stdexcept>

#include "base/os/process.h"
#include "base/text.h"
#include "hud/window_rig.h"
#include "layer/os/xkb_keymap.h"

namespace sightline::test {
namespace {

class KeysRig : public WindowRig {
 protected:
  void tool(const std::vector<std::string>& command) {
    const Outcome outcome = run({command, desktop});
    EXPECT_EQ(outcome.status, 0) << outcome;
  }

  bool keys_start_working() {
    return wait_until([&] { return target().target_status().hotkeys_work(); });
  }

  void expect_one_press() {
    constexpr const char* kModes[] = {"full", "compact", "fps", "hidden"};
    const std::string mode = kModes[++presses_ % 4];
    ASSERT_TRUE(wait_until([&] { return target().target_status().hud_mode() == mode; }))
        << "press " << presses_;
  }

  // Keys are handled in order, so once this one has started a stream, all before it have had their effect.
  void expect_no_other_press(const std::vector<std::string>& stream_key) {
    const std::string mode = target().target_status().hud_mode();
    tool(stream_key);
    ASSERT_TRUE(wait_until([&] { return target().capture_status().state() == pb::ipc::STATE_RECORDING; }));
    EXPECT_EQ(target().capture_status().kind(), pb::ipc::KIND_STREAM);
    EXPECT_EQ(target().capture_status().number(), 1U);
    configure("SIGHTLINE_HUD_METRICS", "none");
    EXPECT_EQ(target().target_status().hud_mode(), mode);
  }

  Environment desktop;

 private:
  int presses_ = 0;
};

// Key codes name places on the keyboard, so xdotool does not remap a key to find a letter.
class X11Keys : public KeysRig {
 protected:
  void start_with(const char* keys, const char* arguments = "") {
    desktop = with(bare(), {{"DISPLAY", display()}});
    start_window(arguments, with(with_layer(desktop), {{"SIGHTLINE_KEYS", keys}}));
    ASSERT_TRUE(keys_start_working());
  }
  // With no time between down and up.
  void press(const std::string& keys) { tool({"xdotool", "key", "--delay", "0", keys}); }
  void expect_press_from(const std::string& keys) {
    SCOPED_TRACE(keys);
    press(keys);
    expect_one_press();
  }
  void expect_nothing_else() { expect_no_other_press({"xdotool", "key", "37+50+39"}); }
};

TEST_P(X11Keys, WorkThroughXlibWithEachLockAndEitherHand) {
  start_with("", "xlib=1");
  for (const char* lock : {"66", "77", "66", "77"}) {
    press(lock);
    expect_press_from("37+67");
  }
  expect_press_from("105+67");
  for (const char* other_modifiers : {"67", "50+67", "37+50+67"}) press(other_modifiers);
  expect_nothing_else();
  EXPECT_TRUE(shows("Recording a stream"));
}

TEST_P(X11Keys, AHeldKeyActsOnce) {
  start_with("");
  tool({"xdotool", "keydown", "37+67"});
  expect_one_press();
  // Long enough for the server to repeat it.
  tool({"xdotool", "sleep", "1", "keyup", "37+67"});
  expect_nothing_else();
}

TEST_P(X11Keys, FollowTheLayout) {
  start_with("hud=Alt+Z");
  const std::pair<const char*, const char*> places_of_z[] = {
      {"us", "52"}, {"de", "29"}, {"ru", "52"}, {"ru,de", "29"}};
  for (const auto& [layout, place] : places_of_z) {
    SCOPED_TRACE(layout);
    // The server takes on the test keyboard's own layout when that first types.
    press("50");
    tool({"setxkbmap", layout});
    expect_press_from(concat("64+", place));
  }
  press("64+52");
  expect_nothing_else();
}

TEST_P(X11Keys, CanBeReboundAndTurnedOff) {
  start_with("hud=Shift+6,trace=");
  expect_press_from("62+15");
  configure("SIGHTLINE_KEYS", "hud=Super+PageUp,trace=");
  expect_press_from("133+112");
  for (const char* unbound : {"62+15", "37+67", "37+50+28"}) press(unbound);
  expect_nothing_else();
}

ON_PLATFORMS(X11Keys, std::vector{Platform::kSystem});

// Sway with two seats and no keyboard. It will not run as root, so root starts it as nobody.
class Compositor {
 public:
  Compositor()
      : server_({command(),
                 {{"PATH", os::variable("PATH")},
                  {"XDG_RUNTIME_DIR", directory_.path()},
                  {"WLR_BACKENDS", "headless"},
                  {"WLR_RENDERER", "pixman"},
                  {"WLR_LIBINPUT_NO_DEVICES", "1"}}}) {
    if (!server_.wait_for_output("sway is ready"))
      throw std::runtime_error("Sway did not start: " + server_.err());
  }

  Environment environment() const {
    return {{"WAYLAND_DISPLAY", directory_.file("wayland-1")},
            {"SWAYSOCK", files_ending(directory_.path(), ".sock").at(0)},
            {"LP_NUM_THREADS", "1"}};
  }

 private:
  std::vector<std::string> command() const {
    const std::string config =
        directory_.write("config",
                         "xwayland disable\nswaybg_command -\noutput * mode 640x480\nseat seat0 fallback "
                         "true\nseat seat1 fallback false\nexec echo sway is ready\n");
    if (geteuid() != 0) return {"sway", "-c", config};
    constexpr uid_t kNobody = 65534;
    if (chown(directory_.path().c_str(), kNobody, kNobody) != 0 ||
        chown(config.c_str(), kNobody, kNobody) != 0) {
      throw std::runtime_error("Cannot give sway a directory.");
    }
    return {"setpriv",
            concat("--reuid=", kNobody),
            concat("--regid=", kNobody),
            "--clear-groups",
            "--pdeathsig=keep",
            "sway",
            "-c",
            config};
  }

  ScratchDirectory directory_;
  Child server_;
};

class WaylandKeys : public KeysRig {
 protected:
  void SetUp() override {
    desktop = with(bare(), compositor_.environment());
    start({"vkcube-wayland"}, validated(with_layer(desktop)));
    ASSERT_TRUE(lacks_a_keyboard());
    plug_keyboard_in();
    focus(program());
  }

  bool lacks_a_keyboard() {
    return wait_until([&] {
      return target().target_status().hotkey_note() == "The Wayland compositor offers no keyboard.";
    });
  }
  // Each wtype is a keyboard with a keymap of its own. This one stays, so that the seat always has one.
  void plug_keyboard_in() {
    keyboard.emplace(Command{{"wtype", "-s", "600000"}, desktop});
    ASSERT_TRUE(keys_start_working()) << target().target_status().hotkey_note();
  }
  void focus(const Child& client) {
    ASSERT_TRUE(wait_until([&] {
      return run({{"swaymsg", concat("[pid=", client.pid(), "] focus")}, desktop}).status == 0;
    }));
  }
  // wtype gives its first key the code of Escape, on which the cube quits. So that one is only released.
  static std::vector<std::string> typing(std::string_view arguments) {
    std::vector<std::string> command{"wtype", "-p", "Escape"};
    for (const std::string_view word : split(arguments, ' ')) command.emplace_back(word);
    return command;
  }
  void expect_nothing_else() { expect_no_other_press(typing("-M ctrl -M shift -k s")); }

 private:
  Compositor compositor_;

 protected:
  std::optional<Child> keyboard;
};

TEST_P(WaylandKeys, WorkAndLeaveTheProgramItsOwn) {
  tool(typing("-M ctrl -k F1"));
  expect_one_press();
  tool(typing("-M capslock -M ctrl -P F1 -s 1000 -p F1"));
  expect_one_press();
  tool(typing("-M ctrl -M alt -k F1"));
  expect_nothing_else();
  // The cube destroys its surface, and disconnects right after.
  tool(typing("-k Escape"));
  finish();
}

TEST_P(WaylandKeys, NeedTheFocusAndFollowAKeyboardThatComesBack) {
  keyboard.reset();
  ASSERT_TRUE(lacks_a_keyboard());
  plug_keyboard_in();
  const Child other({{"vkcube-wayland"}, desktop});
  focus(other);
  tool(typing("-M ctrl -k F1"));
  focus(program());
  tool(typing("-M ctrl -k F1"));
  expect_one_press();
  expect_nothing_else();
}

ON_PLATFORMS(WaylandKeys, std::vector{Platform::kSystem});

std::string chord_in(const char* layout, uint32_t keycode, uint32_t modifiers) {
  xkb_context* context = xkb_context_new(XKB_CONTEXT_NO_ENVIRONMENT_NAMES);
  const xkb_rule_names names{.layout = layout};
  xkb_keymap* keymap = xkb_keymap_new_from_names(context, &names, XKB_KEYMAP_COMPILE_NO_FLAGS);
  char* text = xkb_keymap_get_as_string(keymap, XKB_KEYMAP_FORMAT_TEXT_V1);
  const KeyChord chord = layer::XkbKeymap(text).chord_of(keycode, modifiers).value();
  std::free(text);
  xkb_keymap_unref(keymap);
  xkb_context_unref(context);
  return chord.symbol != 0 ? to_text(chord) : "";
}

TEST(WaylandKeymap, NamesKeysInAnyLayout) {
  constexpr uint32_t kBothLocks = 0x12;
  EXPECT_EQ(chord_in("us", 15, KeyChord::kShift | kBothLocks), "Shift+6");
  EXPECT_EQ(chord_in("de", 29, KeyChord::kControl), "Ctrl+Z");
  EXPECT_EQ(chord_in("de", 34, KeyChord::kControl), "");
  EXPECT_EQ(chord_in("ru", 28, KeyChord::kControl), "Ctrl+T");
  EXPECT_EQ(chord_in("ru", 59, KeyChord::kAlt), "Alt+Comma");
  EXPECT_EQ(chord_in("ru,de", 29, KeyChord::kSuper), "Super+Z");
  EXPECT_EQ(chord_in("ru", 67, 0), "F1");
}

}  // namespace
}  // namespace sightline::test
