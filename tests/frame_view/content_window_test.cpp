// Shaders and images.
#include <QClipboard>
#include <QLineEdit>
#include <QTextBlock>

#include "frame_view/frame_fixture.h"
#include "support/child.h"
#include "support/slices.h"
#include "trace_analyzer/frame_view/code_view.h"
#include "trace_analyzer/frame_view/image_canvas.h"
#include "trace_analyzer/frame_view/shader_translation.h"

namespace sightline::test {
namespace {

using analyzer::CodeView;
using analyzer::ImageCanvas;
using inspect::ShaderLanguage;

class FrameContents : public FrameWindow {
 protected:
  CodeView& code() const { return find<CodeView>("Shader text"); }
  ImageCanvas& canvas() const { return find<ImageCanvas>("Picture"); }
  testing::AssertionResult code_shows(const QString& text) const {
    return comes_to_hold([&] { return code().message() + code().toPlainText(); }, text);
  }
  // A colour's name, or the message in its place.
  testing::AssertionResult pixel_shows(QPoint pixel, const QString& text) const {
    return comes_to_hold(
        [&] {
          return canvas().picture().isNull() ? canvas().message()
                                             : canvas().picture().pixelColor(pixel).name();
        },
        text);
  }
  // The text, or the reason why there is none.
  static std::string translated(std::string_view spirv, ShaderLanguage language,
                                const std::string& translator = analyzer::shader_translator_path()) {
    const Result<QString> text =
        analyzer::translate_shader({spirv, language, "fragment", "main"}, {}, translator);
    return text ? text->toStdString() : text.error().message;
  }
};

TEST_F(FrameContents, ShowsShadersAsGlslAndSpirvToFindInAndCopy) {
  open_sample();
  click_tab("Contents", "Shaders");
  EXPECT_TRUE(code_shows("Select a draw"));
  click_row("vkCmdDrawIndexed");
  ASSERT_TRUE(code_shows("layout(set = 0, binding = 3) uniform sampler2D water_texture;"));
  EXPECT_FALSE(code().document()->firstBlock().layout()->formats().empty()) << "highlighted";
  EXPECT_TRUE(label_shows("About the shader", "water.frag"));

  code().setFocus();
  press(Qt::Key_F, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), "WATER_");
  EXPECT_EQ(code().textCursor().selectedText(), "water_");
  const int first = code().textCursor().position();
  press(Qt::Key_Return);
  EXPECT_GT(code().textCursor().position(), first);
  press(Qt::Key_F3);
  EXPECT_EQ(code().textCursor().position(), first) << "It goes round.";

  pick("Language", "SPIR-V");
  EXPECT_TRUE(code_shows("OpDecorate %water_texture Binding 3"));
  pick("Stage", "Vertex");
  ASSERT_TRUE(code_shows("OpEntryPoint Vertex"));
  click_button("Copy");
  EXPECT_TRUE(QApplication::clipboard()->text().contains("%harbour_position"));
  click_row("vkCmdDispatch");
  EXPECT_TRUE(code_shows("does not hold this shader"));
}

TEST_F(FrameContents, GivesAReasonForADamagedShader) {
  using testing::HasSubstr;
  const std::string whole = sample_fragment_shader();
  EXPECT_THAT(translated("text", ShaderLanguage::kGlsl), HasSubstr("not SPIR-V"));
  EXPECT_THAT(translated(std::string(64, 'x'), ShaderLanguage::kSpirv), HasSubstr("damaged"));
  // Without its last instruction, OpFunctionEnd.
  const std::string unfinished = whole.substr(0, whole.size() - 4);
  EXPECT_THAT(translated(unfinished, ShaderLanguage::kSpirv), HasSubstr("OpReturn"));
  EXPECT_THAT(translated(unfinished, ShaderLanguage::kGlsl), HasSubstr("the module is invalid"));
  EXPECT_THAT(translated(whole, ShaderLanguage::kGlsl, scratch.write_script("crashes", "kill -KILL $$")),
              HasSubstr("SPIRV-Cross crashed"));
  EXPECT_THAT(translated(whole, ShaderLanguage::kGlsl, scratch.file("absent")), HasSubstr("Cannot run"));
}

TEST_F(FrameContents, ShowsThePresentedImageAndTheAttachmentsAfterAPass) {
  open_sample();
  EXPECT_TRUE(pixel_shows({0, 0}, "#ffffff"));
  EXPECT_TRUE(label_shows("About the image", "As presented"));
  click_row("vkCmdDrawIndexed");
  ASSERT_TRUE(pixel_shows({0, 0}, "#804020"));
  EXPECT_TRUE(
      label_shows("About the image", "After <b>Water</b> & sky · Scene colour · 4 × 2 · R8G8B8A8_UNORM"));

  QTest::mouseClick(&canvas(), Qt::LeftButton, {}, canvas().rect_of({3, 1}).center().toPoint());
  EXPECT_TRUE(label_shows("Pixel value", "3, 1:  R 0.188"));
  EXPECT_EQ(canvas().grab().toImage().pixelColor(canvas().rect_of({0, 0}).center().toPoint()).name(),
            "#804020");
  click_tab("Images", "Colour 1");
  EXPECT_TRUE(pixel_shows({0, 0}, "transient attachment"));
  click_tab("Images", "Depth");
  ASSERT_TRUE(label_shows("Pixel value", "3, 1:  Depth 0.75")) << "The pin stays.";
  canvas().setFocus();
  press(Qt::Key_Left);
  EXPECT_TRUE(label_shows("Pixel value", "2, 1:  Depth 0.625"));
  press(Qt::Key_1);
  press(Qt::Key_Plus);
  EXPECT_TRUE(label_shows("Zoom", "200%"));
  EXPECT_EQ(canvas().rect_of({0, 0}).width(), 2);
}

TEST_F(FrameContents, MapsChannelsAndRangeWithoutChangingThePixelsValue) {
  open_sample();
  click_row("Water");
  ASSERT_TRUE(pixel_shows({0, 0}, "#804020"));
  click_button("R");
  click_button("B");
  ASSERT_TRUE(pixel_shows({0, 0}, "#404040"));
  click_button("Auto");
  ASSERT_TRUE(pixel_shows({3, 1}, "#ffffff"));
  auto& white = find<QLineEdit>("White point");
  white.selectAll();
  QTest::keyClicks(&white, "0.5");
  QTest::keyClick(&white, Qt::Key_Return);
  ASSERT_TRUE(pixel_shows({0, 0}, "#808080"));
  QTest::mouseClick(&canvas(), Qt::LeftButton, {}, canvas().rect_of({0, 0}).center().toPoint());
  EXPECT_TRUE(label_shows("Pixel value", "(64)"));
  click_button("Reset");
  EXPECT_TRUE(pixel_shows({0, 0}, "#804020"));
}

TEST_F(FrameContents, OpensAFrameOfARealProgram) {
  const std::string path = scratch.file("cube.sltrace");
  const Outcome outcome = run({{product_program("sightline"), "record", "--mode", "frame", "--skip-frames",
                                "5", "-o", path, "--", "vkcube", "--c", "20"},
                               environment});
  ASSERT_EQ(outcome.status, 0) << outcome;
  open(open_capture(path));
  EXPECT_TRUE(details_show("Frame 6"));
  // vkcube's background is 0.2 grey.
  EXPECT_TRUE(pixel_shows({0, 0}, "#333333"));
  click_row("vkCmdDraw(36, 1, 0, 0)");
  EXPECT_TRUE(details_show("Primitives 12"));
  EXPECT_TRUE(details_show("Kind graphics"));
  click_tab("Contents", "Shaders");
  EXPECT_TRUE(code_shows("uniform sampler2D"));
}

}  // namespace
}  // namespace sightline::test
